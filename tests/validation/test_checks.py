"""Each check passes a clean database and fails one with its fault."""

import numpy as np
import pytest

from collarette.core.errors import InputError
from tests.validation import databases


def test_a_clean_database_passes(clean):
    result = clean.result
    assert result["verdict"] == "pass"
    assert {"fail", "skipped"}.isdisjoint(clean.status.values())
    assert (result["duplicates"], result["leaks"], result["failures"]) == ([], [], 0)
    gabor, haar, pca = (result["matchers"][name] for name in ("gabor", "haar", "pca"))
    assert (gabor["genuine"]["pairs"], gabor["impostor"]["pairs"]) == (48, 448)
    assert gabor["eer"] < 0.05 and gabor["d_prime"] > 3
    assert haar["eer"] < 0.3 and pca["eer"] < 0.4
    assert (pca["genuine"]["pairs"], pca["impostor"]["pairs"]) == (24, 196)
    assert result["reference"]["matchers"]["gabor"]["genuine"]["pairs"] == 6
    confusion = result["clustering"]["confusion"]
    assert confusion["database"]["iris"] >= 14 and confusion["textures"]["non_iris"] >= 10
    assert 0 <= result["classifier"]["auc"] <= 1


@pytest.mark.parametrize("all_pairs_up_to", [12_000, 10])
def test_planted_faults_are_named(validate, eyes, strangers, all_pairs_up_to):
    planted = {
        name.replace("alice2/", "twin/") if name[-5] in "23" else name: image
        for name, image in eyes.items()
    }
    planted["turned/0.png"] = databases.disguised(strangers["bernard1/bernard-photo0.png"], 10)
    planted["upended/0.png"] = databases.disguised(strangers["bernard2/bernard-photo0.png"], 180)
    planted["mirrored/0.png"] = np.fliplr(strangers["bernard3/bernard-photo0.png"])
    planted["alice5/intruder.png"] = next(iter(databases.drawn(1, 1, 24, "x").values()))
    found = validate(planted, strangers, all_pairs_up_to=all_pairs_up_to)
    result = found.result
    assert result["verdict"] == found.status["duplicates"] == found.status["leaks"] == "fail"
    assert result["duplicates"] == [["alice2", "twin"]]
    assert result["leaks"] == ["mirrored", "turned", "upended"]
    assert "alice5/intruder.png" in [each["first"]["image"] for each in result["mismatched"]]
    assert result["sampling"]["all_pairs"] == (all_pairs_up_to > 36)
    gabor = result["matchers"]["gabor"]
    assert gabor["genuine"]["pairs"] == 48
    assert gabor["impostor"]["pairs"] == (582 if all_pairs_up_to > 36 else 66)
    assert gabor["at_threshold"]["far"]["errors"] > 0
    assert sorted(map(result["aliases"].get, found.report["duplicates"][0])) == ["alice2", "twin"]


def test_a_leak_is_found_whichever_way_up_it_lies(validate, eyes, strangers):
    originals = list(strangers.values())
    planted = {
        f"leak{at}/0.png": databases.disguised(image, (70, 90, 110, 270)[at % 4])
        for at, image in enumerate(originals)
    }
    expected = [name.split("/")[0] for name in planted]
    for at in range(4):  # among the images of another eye, which outvote it
        planted[f"alice{at}/hidden.png"] = np.rot90(originals[2 * at], (1, 3)[at % 2])
        expected.append(f"alice{at}")
    assert validate(eyes | planted, strangers).result["leaks"] == sorted(expected)


def test_shuffled_labels_fail(validate, eyes):
    found = validate(databases.shuffled(eyes))
    assert found.result["verdict"] == found.status["labels"] == "fail"


def test_images_of_noise_fail(validate):
    found = validate(databases.noise_images(3, 2))
    assert found.result["verdict"] == found.status["acquisition"] == "fail"
    assert found.result["matchers"]["gabor"]["eer"] is None


def test_irises_of_noise_fail_by_their_texture_alone(validate):
    found = validate(databases.noise_irises(6, 2, sigma=2))
    assert [name for name, status in found.status.items() if status == "fail"] == ["texture"]


def test_one_sample_an_identity_is_still_searched(validate, eyes):
    found = validate({name: image for name, image in eyes.items() if "photo0" in name})
    gabor = found.result["matchers"]["gabor"]
    assert gabor["eer"] is None and "no genuine pairs" in gabor["reason"]
    assert gabor["impostor"]["pairs"] == 28 and gabor["degrees_of_freedom"] > 100
    assert (found.status["labels"], found.status["duplicates"]) == ("skipped", "pass")
    assert found.result["recognizer"]["reason"] in found.html


def test_one_identity_and_loose_and_broken_files(validate, eyes, strangers):
    files = {name: image for name, image in eyes.items() if name.startswith("alice0/")}
    loose = strangers["bernard0/bernard-photo0.png"]
    files |= {"loose.png": loose, "again.png": loose, "alice0/broken.png": b"\x89PNG"}
    files["alice0/copy.png"] = files["alice0/alice-photo0.png"]
    found = validate(files, {"unlabelled.png": loose})
    result, gabor = found.result, found.result["matchers"]["gabor"]
    assert (gabor["genuine"]["pairs"], gabor["impostor"]["pairs"]) == (10, 0)
    assert (result["own_label"]["repeated_pairs"], found.status["labels"]) == (1, "note")
    assert "only one identity" in gabor["reason"] and found.status["duplicates"] == "skipped"
    assert (result["unlabelled"], result["leaks"]) == (2, ["again.png", "loose.png"])
    assert [each["image"] for each in result["failed"]] == ["alice0/broken.png"]
    assert not any(b"broken" in data or b"loose.png" in data for data in found.files.values())


def test_ground_truth_measures_the_localizer_or_replaces_it(validate, synthetic, eyes):
    measured = validate(synthetic).result["localizer"]
    assert measured["images"] == 12 and 0.85 < measured["iou"]["median"] < 1
    assert 0 < measured["pupil_centre"]["median"] < 0.03
    true = validate(synthetic, ground_truth=True, threshold=0.6).result
    assert true["localizer"] is None and true["matchers"]["gabor"]["eer"] == 0
    assert true["matchers"]["gabor"]["at_threshold"]["far"]["value"] == 1
    with pytest.raises(InputError, match="ground truth"):
        validate(eyes, ground_truth=True)
