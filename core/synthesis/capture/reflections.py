"""Mirror images on the wet eye: the lamps and the room on the cornea, and glints in the tears."""

import cmath
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from collarette.core.compiled import kernel
from collarette.core.eye import Grey, Plane
from collarette.core.synthesis.capture.lids import Lids
from collarette.core.synthesis.capture.shot import Shot
from collarette.core.synthesis.capture.truth import UNDER_REFLECTION
from collarette.core.synthesis.capture.view import View

_CORNEA = 1.15  # iris radii from the eye's pivot to where its reflections seem to be
_LAMP = 420  # grey levels: a lamp's reflection saturates any sensor
_BLOOM = 0.3  # light that the lens scatters round a spot
_HIDES = 25  # grey levels of reflection above which what lies under it counts as covered


class Spot(NamedTuple):
    """An elliptical reflection, in face coordinates."""

    centre: complex
    axis: complex
    """Half the long axis, as a vector."""
    width: float
    """Half the short axis."""
    brightness: float
    """Grey levels."""


def corneal_spots(
    lamps: tuple[complex, ...],
    area: float,
    gaze: complex,
    shot: Shot,
    view: View,
    rng: np.random.Generator,
) -> list[Spot]:
    """The lamps, which together cover `area` of the iris's disc, and things in the room."""
    apex, lean = _CORNEA * gaze, 0.3 * math.sin(math.radians(shot.light_angle))
    radius = math.sqrt(area / len(lamps))
    places = [apex + view.direction(lean + lamp / shot.distance) for lamp in lamps]
    spots = [Spot(place, radius, radius, _LAMP) for place in places if area]
    for chance, reach, angle, size, stretch, glare in rng.random((2, 6)).tolist():
        if chance < shot.reflections:
            place = apex + cmath.rect(0.2 + 0.45 * reach, 0.5 - 4.1 * angle)
            radius = 0.03 + 0.16 * shot.reflections * size
            spots.append(
                Spot(place, radius * (1 + 0.5 * stretch), radius, (1.5 + 6 * glare) / radius)
            )
    return spots


def tear_spots(
    lamps: tuple[complex, ...], lids: Lids, hooded: bool, gaze: complex, rng: np.random.Generator
) -> list[Spot]:
    """The lamps again, small and broken, in the tears along the lids and in the corners."""

    def glint(centre: complex, heading: complex, width: float, strength: float) -> Spot:
        length, breadth, glare = rng.random(3).tolist()
        axis = heading * (0.012 + 0.026 * length)
        return Spot(centre, axis, 0.007 + width * breadth, strength * (20 + 260 * glare**1.5))

    middle = 0.9 * gaze.real + rng.normal(0, 0.1)
    echoes = [
        middle + 1.7 * lamps[rng.integers(len(lamps))].real + rng.normal(0, 0.07)
        for _ in range(rng.integers(3, 8))
    ]
    x = np.append(echoes, lids.across(rng.uniform(0.1, 0.35, 2)))
    uppers, lowers = x + 1j * np.array(lids.margins(x))
    headings = 1 + 1j * (lids.margins(x + 0.05)[1] - lowers.imag) / 0.05
    strengths = [1.0] * len(echoes) + [0.25, 0.25]
    spots = [
        glint(place - 0.02j, heading, 0.007, strength)
        for place, heading, strength in zip(lowers, headings, strengths, strict=True)
    ]
    if not hooded:
        spots += [
            glint(place + 0.02j, 1, 0.007, 0.6) for place in uppers[: rng.integers(len(echoes))]
        ]
    for across, down, angle in rng.normal(size=(rng.integers(2, 9), 3)).tolist():
        place = lids.inner + complex(0.33 + 0.09 * across, 0.06 * down - 0.05)
        spots.append(glint(place, cmath.rect(1, 0.7 * angle), 0.014, 0.9))
    return [*spots, glint(lids.outer - 0.12 + rng.normal(0, 0.03), 0.6, 0.01, 0.6)]


def add_spots(image: Plane, parts: Grey, opening: Grey, spots: list[Spot], view: View) -> None:
    """Add the spots between the lids, and flag them in `parts` where they hide the eye."""
    table = np.array(spots, complex)
    table[:, 1] += table[:, 0]
    table[:, :2] = view.to_image(table[:, :2])
    table[:, 1] -= table[:, 0]
    table[:, 2] *= view.scale
    _add(image, parts, opening, table)


@kernel
def _add(image: Plane, parts: Grey, opening: Grey, spots: NDArray[np.complex128]) -> None:
    rows, columns = image.shape
    for spot in range(len(spots)):
        centre, axis = spots[spot, 0], spots[spot, 1]
        short, brightness = spots[spot, 2].real, spots[spot, 3].real
        long = np.sqrt(axis.real**2 + axis.imag**2)
        reach = 2.2 * max(long, short) + 2
        for y in range(max(int(centre.imag - reach), 0), min(int(centre.imag + reach) + 1, rows)):
            for x in range(
                max(int(centre.real - reach), 0), min(int(centre.real + reach) + 1, columns)
            ):
                offset = (complex(x, y) - centre) * axis.conjugate()
                distance = np.sqrt((offset.real * short / long) ** 2 + offset.imag**2) / long
                core = min(max((short - distance) / (1 + 0.25 * short) + 0.4, 0.0), 1.0)
                bloom = _BLOOM * max(1 - distance / (2.2 * short + 1), 0.0) ** 2
                added = brightness * (core + bloom) * min(opening[y, x] / 128, 1.0)
                image[y, x] += added
                if added > _HIDES:
                    parts[y, x] |= UNDER_REFLECTION
