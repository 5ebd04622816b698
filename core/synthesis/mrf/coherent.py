"""The default synthesis: small patches of eyes that are alike, each kept near its own radius."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from collarette.core.eye import STRIP_COLUMNS, STRIP_ROWS
from collarette.core.synthesis import anatomy, periodic
from collarette.core.synthesis.mrf import patches, seams
from collarette.core.synthesis.mrf.bank import Bank

KIN = 16
ZONES = 6
MOST_GAIN = 1.3
FEW, MANY = 2, 12
LARGE = 4.0


@dataclass(frozen=True, eq=False)
class Index:
    halves: NDArray[np.float32]
    hidden: NDArray[np.uint8]
    characters: NDArray[np.float32]
    contrasts: NDArray[np.float32]


def index(bank: Bank) -> Index:
    halves = np.stack([_halve(detail) for detail in bank.details])
    halves = np.pad(halves, ((0, 0), (0, 0), (0, patches.WIDTH // 2)), "wrap")
    hidden = []
    for clear in bank.clear:
        covered = np.tile(_halve((~clear).astype(np.float32)), 2)
        share = cv2.blur(covered, (patches.WIDTH // 2, patches.HEIGHT // 2), anchor=(0, 0))
        hidden.append(
            np.ceil(255 * share[:, : STRIP_COLUMNS // 2].clip(0, 1) - 0.01).astype(np.uint8)
        )
    measured = np.stack(
        [_character(*strip) for strip in zip(bank.details, bank.clear, strict=True)]
    )
    shape = bank.profiles[:, 4:60].reshape(-1, 7, 8).mean(axis=2)
    characters = np.hstack([np.log(measured).reshape(len(measured), -1), 3 * shape])
    contrasts = np.sqrt((measured[:, 1:, :-1] ** 2).mean(axis=(1, 2)))
    return Index(halves, np.stack(hidden), characters, contrasts)


def _character(detail, clear):
    bands, weights = [], clear[4:58].reshape(ZONES, -1)
    for sigma in (1.0, 2.5, 6.0):
        smooth = cv2.GaussianBlur(detail, (0, 0), sigma)
        power = ((detail - smooth)[4:58] ** 2).reshape(ZONES, -1)
        bands.append(np.sqrt((power * weights).sum(axis=1) / (weights.sum(axis=1) + 1) + 1e-7))
        detail = smooth
    return np.array(bands, np.float32)


def _halve(values):
    return cv2.resize(values, (STRIP_COLUMNS // 2, STRIP_ROWS // 2), interpolation=cv2.INTER_AREA)


def synthesize(bank: Bank, index: Index, rng: np.random.Generator) -> NDArray[np.float32]:
    eyes = bank.eyes
    lead = rng.choice(np.flatnonzero(eyes == rng.integers(eyes.max() + 1)))
    unlike = ((index.characters - index.characters[lead]) ** 2).sum(axis=1)
    order = np.argsort(unlike, kind="stable")
    first = np.zeros(len(order), bool)
    first[np.unique(eyes[order], return_index=True)[1]] = True
    kin = order[np.argsort(~first, kind="stable")][:KIN]
    gains = (index.contrasts[lead] / index.contrasts).clip(1 / MOST_GAIN, MOST_GAIN)
    guided = float(np.interp(eyes.max() + 1, (FEW, MANY), (1, 0)))
    guide = np.zeros((STRIP_ROWS, STRIP_COLUMNS), np.float32)
    if guided:
        drawn = cv2.resize(
            anatomy.draw(rng).values, guide.shape[::-1], interpolation=cv2.INTER_AREA
        )
        guide = drawn / drawn.mean(axis=1, keepdims=True) - 1
        measured = _character(guide, np.ones(guide.shape, bool))
        guide *= index.contrasts[lead] / np.sqrt((measured[1:, :-1] ** 2).mean())
    plan = patches.choose(index.halves, index.hidden, eyes, kin, gains, _halve(guide), guided, rng)
    detail = seams.join(bank.details, gains, plan)
    if guided:
        detail += guided * periodic.blur(guide - detail, LARGE, LARGE)
    profile = (bank.profiles[lead] + bank.profiles[kin].mean(axis=0)) / 2
    return profile[:, None] * (1 + detail)
