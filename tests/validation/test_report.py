"""What the archive holds, and what it must not."""

import base64
import re

import numpy as np
import pytest
from pyeer.eer_stats import calculate_roc, get_eer_values

from collarette.core import images
from collarette.core.validation import rates
from collarette.worker.archives import open_archive
from tests.zips import unzipped


def pictures(html):
    found = re.findall(r'src="data:image/jpeg;base64,([^"]+)" alt="([^"]*)"', html)
    return [(name, images.decode(base64.b64decode(data))) for data, name in found]


def is_outline(picture):
    """An outline is two flat, light greys and a few thin lines."""
    grey = picture.reshape(*picture.shape[:2], -1).mean(axis=2)
    return (np.minimum(abs(grey - 196), abs(grey - 238)) < 5).mean() > 0.75


@pytest.mark.parametrize("matcher", ["gabor", "haar", "pca"])
def test_pyeer_gives_our_figures_from_the_score_files(clean, matcher):
    def read(name):
        return np.loadtxt(clean.files[f"scores/{matcher}/{name}.txt"].decode().splitlines())

    genuine, impostor, bob = map(read, ("genuine", "impostor", "bob"))
    _, fmr, fnmr = calculate_roc(genuine, impostor, ds_scores=True)
    ours = clean.report["matchers"][matcher]
    assert get_eer_values(fmr, fnmr)[3] == pytest.approx(ours["eer"])
    assert rates.d_prime(genuine, impostor) == pytest.approx(ours["d_prime"])
    assert -bob[bob[:, 0] == 1, 1] == pytest.approx(genuine)
    assert -bob[bob[:, 0] == -1, 1] == pytest.approx(impostor)


def test_uploaded_eyes_are_neither_shown_nor_named(clean):
    assert not any(re.search(b"alice|bernard", data) for data in clean.files.values())
    shown = pictures(clean.html)
    assert len(shown) > 30 and all(is_outline(picture) for _, picture in shown)
    assert "PRIVATE" not in clean.html and not clean.report["private"]
    assert clean.report["matchers"] == clean.result["matchers"]


def test_the_report_needs_nothing_else(clean):
    assert all(source == "data:" for source in re.findall(r'(?:src|href)="(.{5})', clean.html))
    assert not re.search(r"<script|<link|url\(", clean.html)


def test_a_report_that_shows_eyes_is_marked_and_names_stay_text(validate, strangers):
    named = {name.replace("bernard0/", "<b onload=x>/"): each for name, each in strangers.items()}
    rng = np.random.default_rng(0)
    textures = {"small.png": rng.integers(0, 255, (9, 30, 3), np.uint8)}
    found = validate(named, textures=textures, show_eyes=True)
    assert "PRIVATE" in found.html and found.report["private"]
    assert "&lt;b onload=x&gt;" in found.html and "<b onload" not in found.html
    assert not any(is_outline(picture) for _, picture in pictures(found.html))
    assert found.result["clustering"]["textures"] == "own"


def test_synthetic_eyes_are_shown_unless_they_leak(validate, synthetic):
    files = unzipped(open_archive(synthetic.output.folder).open().read())
    name = next(name for name in files if name.startswith("images/"))
    found = validate(synthetic, {"carol/carol.png": files[name]})
    (leaked,) = found.report["leaks"]
    assert leaked in name and b"carol" not in b"".join(found.files.values())
    shown = pictures(found.html)
    hidden = [leaked in name or name.startswith("reference") for name, _ in shown]
    assert [is_outline(picture) for _, picture in shown] == hidden
    assert len(set(hidden)) == 2
