import numpy as np
import pytest

from collarette.core.analysis import detail_of, elastic, index, matcher, profiles
from collarette.core.analysis.elastic import Pattern
from collarette.core.eye import CLEAR, Strip
from collarette.core.synthesis import anatomy

THRESHOLD = matcher.threshold(1e-5)


def distance(details, probe):
    return matcher.distance(matcher.template_of(details), Pattern(probe.values))


@pytest.fixture(scope="module")
def examples():
    return anatomy.examples(3, 60)


@pytest.fixture(scope="module")
def strangers(examples):
    return [detail_of(Strip(*pair)) for pair in zip(examples.pixels, examples.masks, strict=True)]


@pytest.fixture
def gallery(eyes):
    """An index of the eyes as users 0 to 11, and the way to their templates."""
    users, stored = index.Index(), [profiles.profile_of(eye[:3]) for eye in eyes]
    for user, profile in enumerate(stored):
        users.put(user, profile.sketch)
    return users, lambda ids: [(i, profiles.read_template(stored[i].template)) for i in ids]


def test_users_match_themselves_and_nobody_else(eyes):
    matches = [[distance(user[:3], probe[3]) <= THRESHOLD for user in eyes] for probe in eyes]
    assert np.array_equal(matches, np.eye(len(eyes)))


def test_further_images_fill_in_what_the_first_did_not_show(strips, eyes):
    first = strips[0][0]
    half = detail_of(Strip(first.pixels, first.mask * (np.arange(512) < 200)))
    assert distance([half, eyes[0][1]], eyes[0][3]) < distance([half], eyes[0][3]) - 0.02


def test_a_turn_and_a_smooth_slip_are_found_and_undone(strangers):
    values = strangers[0].values
    moved = np.roll(values, -17, axis=1)
    moved[:, 50:120] = np.roll(moved[:, 50:120], 1, axis=0)
    found = elastic.fit(Pattern(values), Pattern(moved))
    assert found.turn == -17
    assert set(found.slips[:, 0]) == {0, 1}
    assert np.corrcoef(found.align(moved).ravel(), values.ravel())[0, 1] > 0.95


@pytest.mark.parametrize("turn", [-20, 20])
@pytest.mark.parametrize("lift", [-3, 3])
def test_the_search_reaches_its_limits(strangers, turn, lift):
    values = strangers[0].values
    found = elastic.fit(Pattern(values), Pattern(np.roll(values, (lift, turn), (0, 1))))
    assert (found.slips + np.array([0, found.turn]) == [lift, turn]).all()
    assert 15 < found.score < 50


@pytest.mark.parametrize("columns", [512, 128])
def test_the_stated_false_match_rate_holds_however_much_is_seen(examples, columns):
    mask = np.where(np.arange(512) < columns, CLEAR, 0).astype(np.uint8) * np.ones(
        (64, 1), np.uint8
    )
    patterns = [Pattern(detail_of(Strip(pixels, mask)).values) for pixels in examples.pixels]
    found = np.array([matcher.distance(a, b) for a in patterns[:30] for b in patterns[30:]])
    assert np.mean(found <= matcher.threshold(0.01)) <= 0.01
    assert found.min() > THRESHOLD


def test_a_new_user_is_the_largest_group_that_agrees(eyes):
    ann, bob, cy = eyes[:3]
    assert sorted(matcher.same_eye([], [bob[0], ann[0], cy[0], ann[1], ann[2]])) == [1, 3, 4]
    assert matcher.same_eye([], [bob[0], ann[0]]) == [0]
    assert matcher.same_eye(bob[:1], [ann[0], ann[1], bob[1]]) == [2]


def test_the_short_list_finds_users_and_a_stranger_is_nobody(gallery, eyes, strangers, monkeypatch):
    monkeypatch.setattr(index, "SHORT_LIST", 1)
    users, templates = gallery
    for user, eye in enumerate(eyes):
        found = users.search(eye[3], THRESHOLD, templates)
        assert ([match for match, _ in found.matches], found.full_scan) == ([user], False)
    assert users.search(strangers[0], THRESHOLD, templates) == index.Search([], full_scan=True)


def test_the_full_scan_finds_whom_the_structure_misses(gallery, eyes, monkeypatch):
    monkeypatch.setattr(index, "SHORT_LIST", 2)
    monkeypatch.setattr(index, "NEAR", 1)
    users, templates = gallery
    opposite = -index.strengths_of(eyes[5][:3])
    users.put(5, index.sketch(opposite, matcher.template_of(eyes[5][:3])))
    found = users.search(eyes[5][3], THRESHOLD, templates)
    assert ([match for match, _ in found.matches], found.full_scan) == ([5], True)


def test_the_index_grows_forgets_and_reuses_its_room(eyes):
    ann, bob = (profiles.profile_of(eye[:3]).sketch for eye in eyes[:2])
    users = index.Index()
    assert users.search(eyes[0][3], THRESHOLD, lambda ids: ids).matches == []
    for user in range(5000):
        users.put(user, ann if user == 4500 else bob)
    for way in (users.by_structure, users.by_scan):
        ids, scores = way(eyes[0][3])
        assert ids[scores.argmax()] == 4500

    users.keep_only(range(4000))
    assert not any(ann in block.tobytes() for block in users._blocks)
    users.put(9000, ann)
    ids, scores = users.by_scan(eyes[0][3])
    assert (len(users), len(ids), ids[scores.argmax()]) == (4001, 4001, 9000)
