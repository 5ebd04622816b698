"""Accuracy of the structures, the index and the user's matcher, and the histograms' speed.

    python -m benchmarks.analysis [FOLDER...] [--users N]

Each FOLDER holds `<identity>/<file>`. An identity's first three images by name are enrolled, as
the service would, and the rest are probes. An image without an iris counts as a rejection.
"""

import argparse
import contextlib
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numba
import numpy as np

from benchmarks.common import cpu_ms, labelled_images
from collarette.core import analysis, localization, matching
from collarette.core.analysis import differences, index, lattice, matcher, profiles, published
from collarette.core.analysis.elastic import Pattern
from collarette.core.errors import InputError
from collarette.core.eye import CLEAR, Strip
from collarette.core.settings import Json
from collarette.core.synthesis import anatomy
from collarette.core.threads import use_one_thread
from collarette.core.validation import rates

ENROLLED = 3
FMR = 1e-3
LARGE_GALLERY = 100_000
STATED_RATES = (1e-3, 1e-4, 1e-5)
USER, GENERIC = "user's matcher", ("generic, best of 3", "generic, mean of 3")
STRUCTURE, SCAN = "discriminative structure", "full scan's coarse code"


@dataclass(frozen=True)
class Trial:
    """Distances of probes x users by each method, and each probe's own user."""

    distances: dict[str, np.ndarray]
    owners: np.ndarray

    def split(self, method: str) -> tuple[np.ndarray, np.ndarray]:
        """The genuine and the impostor distances."""
        matrix = self.distances[method]
        own = np.arange(matrix.shape[1]) == self.owners[:, None]
        return matrix[own], matrix[~own]

    def missed(self, method: str) -> np.ndarray:
        """Each user's false non-matches at FMR."""
        genuine, impostor = self.split(method)
        threshold = rates.Curve.of(genuine, impostor).at_fmr(FMR)[1]
        return np.bincount(self.owners, genuine > threshold)


def strips_by_identity(folder: Path, most: int | None) -> list[list[Strip | None]]:
    def strip(pixels: np.ndarray) -> Strip | None:
        with contextlib.suppress(InputError):
            analysis.detail_of(found := analysis.strip_of(pixels))
            return found
        return None

    groups = itertools.groupby(labelled_images(folder), lambda image: image[1])
    eyes = ([strip(pixels) for *_, pixels in group] for _, group in groups)
    return list(itertools.islice((eye for eye in eyes if len(eye) > ENROLLED), most))


def trial(eyes: list[list[Strip | None]]) -> Trial:
    users = [[strip for strip in eye[:ENROLLED] if strip] for eye in eyes]
    probes = [strip for eye in eyes for strip in eye[ENROLLED:]]
    owners = np.repeat(np.arange(len(eyes)), [len(eye) - ENROLLED for eye in eyes])
    answered = np.ix_([bool(probe) for probe in probes], [bool(user) for user in users])
    distances = {}
    for method in (by_published, by_profiles, by_generic):
        for name, matrix in method(list(filter(None, users)), list(filter(None, probes))).items():
            distances[name] = np.full((len(probes), len(users)), np.inf)
            distances[name][answered] = matrix
    return Trial(distances, owners)


def by_published(users: list[list[Strip]], probes: list[Strip]) -> Json:
    def kept(strips: Sequence[Strip]) -> np.ndarray:
        peaks = sum(published.rank(_lattice(strip).quantized(16)).peaks for strip in strips)
        return (peaks > np.quantile(peaks, 0.9)).astype(np.float32)

    shared = np.array([kept([probe]) for probe in probes]) @ np.array(list(map(kept, users))).T
    return {"published structure": 1 - shared / 450}


def by_profiles(users: list[list[Strip]], probes: list[Strip]) -> Json:
    gallery, templates, refused = index.Index(), [], 0
    for number, strips in enumerate(users):
        details = list(map(analysis.detail_of, strips))
        joined = [details[place] for place in matcher.same_eye([], details)]
        profile, refused = profiles.profile_of(joined), refused + len(details) - len(joined)
        gallery.put(number, profile.sketch)
        templates.append(profiles.read_template(profile.template))
    print(f"  {refused} of {sum(map(len, users))} enrolment images refused as a different eye")
    details = list(map(analysis.detail_of, probes))
    patterns = (Pattern(probe.values) for probe in details)
    return {
        STRUCTURE: [-gallery.by_structure(probe)[1] for probe in details],
        SCAN: [-gallery.by_scan(probe)[1] for probe in details],
        USER: [[matcher.distance(own, probe) for own in templates] for probe in patterns],
    }


def by_generic(users: list[list[Strip]], probes: list[Strip]) -> Json:
    codes = matching.stack(map(matching.encode, probes))
    each = [matching.distances(codes, matching.stack(map(matching.encode, u))) for u in users]
    best, mean = ([fuse(own, axis=1) for own in each] for fuse in (np.min, np.mean))
    return {GENERIC[0]: np.transpose(best), GENERIC[1]: np.transpose(mean)}


def report(found: Trial) -> None:
    print(f"  {'':26}    EER  FNMR at 0.1%     d'   first  top 5%")
    for method, matrix in found.distances.items():
        genuine, impostor = found.split(method)
        ahead = (matrix <= genuine[:, None]).sum(axis=1)
        top = max(0.05 * matrix.shape[1], 1)
        print(
            f"  {method:26} {rates.eer(genuine, impostor):6.2%}"
            f" {rates.fnmr_at(genuine, impostor, FMR):13.2%}"
            f" {rates.d_prime(genuine, impostor):6.2f}"
            f" {np.mean(ahead == 1):7.1%} {np.mean(ahead <= top):7.1%}"
        )
    genuine, impostor = found.split(USER)
    for rate in STATED_RATES:
        limit = matcher.threshold(rate)
        print(
            f"  stated FMR {rate:g}: {np.sum(impostor <= limit)} of {impostor.size:,}"
            f" impostors pass, FNMR {np.mean(genuine > limit):.2%}"
        )
    matched = lost = genuine <= matcher.threshold(1e-4 / LARGE_GALLERY)
    for method in (STRUCTURE, SCAN):
        own, strangers = found.split(method)
        lost = lost & (own > np.quantile(strangers, index.NEAR / LARGE_GALLERY, method="lower"))
    print(
        f"  among {LARGE_GALLERY:,} such strangers, {matched.sum()} of {len(genuine)} probes would"
        f" match, and the search would pass over {lost.sum()} of those"
    )


def pooled(trials: Sequence[Trial]) -> None:
    """The saving in false non-matches, with an interval from resampling users."""
    ours = np.concatenate([found.missed(USER) for found in trials])
    draws = np.random.default_rng(0).integers(len(ours), size=(5000, len(ours)))
    for method in GENERIC:
        theirs = np.concatenate([found.missed(method) for found in trials])
        savings = 1 - ours[draws].sum(axis=1) / np.maximum(theirs[draws].sum(axis=1), 1)
        low, high = np.quantile(savings, (0.025, 0.975))
        print(
            f"pooled false non-matches at FMR 0.1%: {ours.sum():.0f} against {theirs.sum():.0f}"
            f" ({method}): {1 - ours.sum() / max(theirs.sum(), 1):.0%} fewer,"
            f" 95% interval {low:.0%} to {high:.0%}"
        )


@numba.njit
def plain_loop(values: np.ndarray, offsets: np.ndarray, levels: int) -> np.ndarray:
    """The baseline: one family and one pair at a time."""
    rows, columns = values.shape
    tiled = np.hstack((values, values, values)).astype(np.int32)
    counts = np.zeros((len(offsets), 2 * levels - 1), np.int32)
    for family, (down, across) in enumerate(offsets):
        for row in range(rows):
            other = tiled[(row + down) % rows, columns + across :]
            for column in range(columns):
                counts[family, other[column] - tiled[row, column] + levels - 1] += 1
    return counts


def speed() -> None:
    examples = anatomy.examples(0, 10)
    strips = list(map(Strip, examples.pixels, examples.masks))
    offsets = _lattice(strips[0]).families()
    ways: dict[str, Callable[[lattice.Lattice], object]] = {
        "ours": lambda field: differences.histograms(field, offsets),
        "plain loop": lambda field: plain_loop(field.values, offsets, field.levels),
    }
    for levels in (16, 64, 256):
        fields = [_lattice(strip).quantized(levels) for strip in strips]
        times = ", ".join(f"{name} {cpu_ms(way, fields):.1f} ms" for name, way in ways.items())
        print(f"{len(offsets):,} histograms at {levels} levels: {times}")


def _lattice(strip: Strip) -> lattice.Lattice:
    return lattice.of_strip(localization.enhance(strip), strip.mask == CLEAR)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--users", type=int, help="the most users of each folder")
    arguments = parser.parse_args()
    use_one_thread()
    speed()
    trials = []
    for folder in arguments.folders:
        eyes = strips_by_identity(folder, arguments.users)
        print(f"{folder}: {len(eyes)} users, {sum(len(eye) - ENROLLED for eye in eyes)} probes")
        trials.append(trial(eyes))
        report(trials[-1])
    if trials:
        pooled(trials)


if __name__ == "__main__":
    main()
