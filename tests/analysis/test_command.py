import io
import json

import numpy as np
import pytest

from collarette.core import images
from collarette.core.analysis import describe
from collarette.core.analysis.settings import Analysis
from collarette.core.errors import InputError, NoIrisError
from tests.zips import write_folder


def weave(side=96):
    rows, columns = np.mgrid[:side, :side]
    waves = 128 + 50 * np.sin(rows * np.pi / 4) + 50 * np.sin(columns * np.pi / 6)
    return np.random.default_rng(0).normal(waves, 4).astype(np.uint8)


def test_the_command_analyzes_eyes_strips_and_textures(collarette, tmp_path, close_samples, strips):
    pictures = {"a-eye": close_samples[0].eye.image, "b-weave": weave()}
    pictures |= {"c-strip": strips[0][0].pixels, "d-blank": weave() * 0}
    write_folder(tmp_path, {f"{name}.png": images.encode(each) for name, each in pictures.items()})
    options = ["--workers", 1, "--refine", "--sweeps", 10, "--pictures", 2]
    result, files = collarette("analyze", tmp_path, *options)

    eye, texture, strip, blank = result["structures"]
    assert (result["ok"], result["failed"]) == (3, 1)
    assert [row["read_as"] for row in (eye, texture, strip)] == ["eye", "texture", "strip"]
    assert (eye["families"], eye["kept"]) == (4500, 450)
    assert blank["status"] == "the image has no texture to analyze"
    assert all(np.mod(clique["offset"], (8, 12)).sum() == 0 for clique in texture["strongest"])
    assert set(strip["files"]) == {"data", "histograms", "sample"}

    for name in ("lattice", "curve", "map", "cliques", "structure", "sample"):
        assert images.decode(files[eye["files"][name]]).std() > 5
    data = json.loads(files[eye["files"]["data"]])
    assert (len(data["published"]), len(data["discriminative"])) == (450, 450)
    assert np.shape([family["refined"] for family in data["gibbs"]["families"]]) == (32, 31)
    assert np.load(io.BytesIO(files[eye["files"]["histograms"]]))["counts"].shape == (4500, 31)
    assert files["images.csv"].count(b"\n") == 5


def test_a_refined_sample_has_the_periods_of_its_texture_and_follows_the_seed():
    settings = Analysis(read_as="texture", refine=True, sweeps=60, families=16, levels=8)
    found = describe(weave(), settings)
    assert found.refinement.misfit < 0.1
    sample = found.refinement.sample.astype(float)
    down, across = found.first_estimate.offsets[0]
    assert np.corrcoef(sample.ravel(), np.roll(sample, (down, across), (0, 1)).ravel())[0, 1] > 0.7
    assert np.array_equal(describe(weave(), settings).refinement.sample, sample)


def test_an_image_that_is_not_what_was_said_is_refused():
    with pytest.raises(NoIrisError):
        describe(weave(), Analysis(read_as="eye"))
    with pytest.raises(InputError, match="a strip needs at least"):
        describe(weave()[:4], Analysis(read_as="strip"))
    with pytest.raises(InputError, match="a texture needs at least"):
        describe(weave(5))


def test_a_ready_strip_loses_its_blacked_out_lid_but_keeps_black_texture():
    bars = np.tile(np.repeat(np.uint8([0, 255]), 6), (25, 30))
    found = describe(bars)
    assert found.lattice.clear.all()
    assert (found.ranking.peaks == 1).sum() == (found.ranking.offsets[:, 1] % 12 == 0).sum()

    lidded = weave(360)[:25]
    lidded[15:, 40:90] = 0
    assert np.array_equal(describe(lidded).lattice.clear, lidded > 0)
