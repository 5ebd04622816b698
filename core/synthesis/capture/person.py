"""What stays the same over all photographs of one eye, whatever the camera."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from collarette.core.eye import Floats
from collarette.core.randomness import stream
from collarette.core.synthesis.capture.lids import Lids, arch
from collarette.core.synthesis.capture.settings import Side

Vary = Callable[[float, float], float]
"""Draws a trait of a person's build from the range over which people vary."""

_HOODED_SHARE = 0.42  # of people, whose upper lid has no crease and hides its own lash roots


@dataclass(frozen=True, eq=False)
class Person:
    """One eye of one subject. Lengths are in iris radii, in face coordinates (see `lids`)."""

    seed: int
    subject: int
    side: Side
    lids: Lids
    crease: tuple[float, float, float]
    """Height of the lid's fold above the margin at the inner end, the middle and the outer end."""
    size: float
    """The iris's radius, as a multiple of the usual one."""
    iris_albedo: float
    """Brightness of the iris, as a multiple of the usual one. Likewise the next two."""
    sclera_albedo: float
    skin_albedo: float
    gloss: float
    """How oily the skin is; 1 is usual."""
    pupil_habit: float
    """Where this person's pupil tends to be in the range of dilation, from 0 to 1."""
    pupil_centre: complex
    pupil_shape: tuple[complex, ...]
    """Harmonics of the pupil's outline, as in `Contour`, in pupil radii."""
    limbus_width: float
    """The distance over which iris fades into sclera."""

    @classmethod
    def draw(cls, seed: int, subject: int, side: Side) -> Self:
        """Both eyes of a subject have one build, and each departs from it a little."""
        build, detail = stream(seed, "person", subject), stream(seed, "person", subject, side)

        def trait(low: float, high: float) -> float:
            return low + (high - low) * (0.88 * build.beta(2, 2) + 0.12 * detail.random())

        hooded = build.random() < _HOODED_SHARE
        inner = complex(trait(-2.75, -2.05), trait(0.4, 0.95))
        outer = complex(trait(1.75, 2.3), trait(0.05, 0.6))
        middle = 0.45 * inner.imag + 0.55 * outer.imag
        top = trait(0.58, 1.0) if hooded else trait(0.6, 1.05)
        upper = arch(trait(0.48, 1.0), trait(0.65, 1.0), trait(-0.04, 0.09), trait(-0.035, 0.035))
        lower = arch(trait(1.15, 1.9), trait(0.75, 1.05), trait(-0.05, 0.05), trait(-0.04, 0.04))
        lids = Lids(inner, outer, upper, lower, middle + top, trait(0.72, 1.13) - middle)
        fold = 0.0 if hooded else 0.14 + 0.8 * trait(0, 1) ** 1.5
        waves = detail.normal(size=(5, 2)) @ (1, 1j) * (0.01, 0.004, 0.0025, 0.002, 0.0015)
        return cls(
            seed,
            subject,
            side,
            lids,
            crease=(fold * trait(-0.2, 0.9), fold, fold * trait(0.5, 1.2)),
            size=trait(0.91, 1.09),
            iris_albedo=trait(0.76, 1.17),
            sclera_albedo=trait(0.95, 1.08),
            skin_albedo=trait(0.88, 1.1),
            gloss=trait(0.3, 1.7),
            pupil_habit=trait(0, 1),
            pupil_centre=complex(trait(-0.07, 0.015), trait(-0.06, 0.025)),
            pupil_shape=(complex(waves[0]) - 0.008, *waves[1:].tolist()),
            limbus_width=trait(0.04, 0.11),
        )

    @property
    def hooded(self) -> bool:
        """Whether the fold comes right down to the margin."""
        return self.crease[1] == 0

    def fold_height(self, along: Floats) -> Floats:
        """How far the fold is above the margin, from the inner corner (0) to the outer one (1)."""
        inner, middle, outer = self.crease
        bend = 2 * (inner + outer) - 4 * middle
        return (inner + along * (outer - inner - bend + bend * along)).clip(0)

    def build(self, part: str) -> np.random.Generator:
        """Randomness for a part of the face that the subject's two eyes share."""
        return stream(self.seed, "build", self.subject, part)

    def detail(self, part: str) -> np.random.Generator:
        """Randomness for a part of the face that is this eye's alone."""
        return stream(self.seed, "detail", self.subject, self.side, part)
