"""Mirror images on the wet eye: the lamps and the room on the cornea, and glints in the tears."""

import numpy as np

from collarette.core.compiled import kernel
from collarette.core.eye import Grey
from collarette.core.synthesis.capture.brush import Plane
from collarette.core.synthesis.capture.lids import Lids
from collarette.core.synthesis.capture.person import Person
from collarette.core.synthesis.capture.shot import Shot
from collarette.core.synthesis.capture.view import View

_CORNEA = 1.15  # iris radii from the eye's pivot to where its reflections seem to be
_LAMP = 420  # grey levels: a lamp's reflection saturates any sensor
_BLOOM = 0.3  # light that the lens scatters round a spot
_HIDES = 25  # grey levels of reflection above which what lies under it counts as covered

Spot = tuple[complex, complex, float, float]
"""Centre, half the long axis as a vector, half the short axis, and brightness in grey levels."""


def corneal_spots(
    lamps: tuple[complex, ...],
    area: float,
    gaze: complex,
    shot: Shot,
    view: View,
    rng: np.random.Generator,
) -> list[Spot]:
    """The lamps, which together cover `area` of the iris's disc, and things in the room."""
    scale = abs(view.turn)
    apex = complex(view.to_image(np.array(_CORNEA * gaze)))
    lit = apex + scale * 0.3 * np.sin(np.radians(shot.light_angle))
    radius = scale * np.sqrt(area / len(lamps))
    spots = [
        (lit + scale * lamp / shot.distance, radius + 0j, radius, _LAMP) for lamp in lamps if area
    ]
    for _ in range(2):
        place = apex + scale * rng.uniform(0.2, 0.65) * np.exp(1j * rng.uniform(-3.6, 0.5))
        brightness = rng.uniform(60, 260)
        size = scale * (0.03 + 0.13 * shot.reflections * rng.random())
        if rng.random() < shot.reflections:
            spots.append(
                (place, complex(size * rng.uniform(1, 1.5)), size, brightness * 0.04 * scale / size)
            )
    return spots


def tear_spots(
    lamps: tuple[complex, ...],
    person: Person,
    lids: Lids,
    gaze: complex,
    view: View,
    rng: np.random.Generator,
) -> list[Spot]:
    """The lamps again, small and broken, in the tears along the lower lid and in the corners."""
    echoes = rng.integers(3, 8)
    x = (
        0.9 * gaze.real
        + 1.7 * rng.choice(np.real(lamps), echoes)
        + rng.normal(0, 0.07, echoes)
        + rng.normal(0, 0.1)
    )
    above = x[: rng.integers(echoes + 1) * (not person.hooded)]
    x = np.append(x, lids.across(rng.uniform(0.1, 0.35, 2)))
    meniscus = x + 1j * (lids.lower(x) - 0.02)
    tangents = 1 + 1j * (lids.lower(x + 0.01) - lids.lower(x)) / 0.01
    wet = rng.integers(2, 9)
    corner = lids.inner + 0.33 - 0.05j + rng.normal(size=(wet, 2)) @ (0.09, 0.06j)
    corner = np.append(corner, lids.outer - 0.12 + rng.normal(0, 0.03))
    corner = np.append(corner, above + 1j * (lids.upper(above) + 0.02))
    centres = np.append(meniscus, corner)
    axes = np.append(
        tangents * rng.uniform(0.012, 0.04, len(x)),
        rng.uniform(0.012, 0.035, len(corner)) * np.exp(1j * rng.normal(0, 0.7, len(corner))),
    )
    widths = np.append(rng.uniform(0.008, 0.014, len(x)), rng.uniform(0.008, 0.022, len(corner)))
    brightness = 20 + 260 * rng.random(len(centres)) ** 1.5
    brightness[echoes : len(x)] *= 0.25
    brightness[len(centres) - len(above) :] *= 0.6
    starts, ends = view.to_image(np.array([centres, centres + axes]))
    return list(zip(starts, ends - starts, widths * abs(view.turn), brightness, strict=True))


def add_spots(image: Plane, glare: Grey, opening: Grey, spots: list[Spot]) -> None:
    """Add elliptical spots between the lids, and set `glare` to 1 where they hide the eye."""
    _add(image, glare, opening, np.array(spots, np.complex128))


@kernel
def _add(image: Plane, glare: Grey, opening: Grey, spots: np.ndarray) -> None:
    for spot in spots:
        centre, axis, short, brightness = spot[0], spot[1], spot[2].real, spot[3].real
        long = abs(axis)
        reach = 2.2 * max(long, short) + 2
        edge = 1 + 0.25 * short
        for y in range(
            max(int(centre.imag - reach), 0), min(int(centre.imag + reach) + 1, image.shape[0])
        ):
            for x in range(
                max(int(centre.real - reach), 0), min(int(centre.real + reach) + 1, image.shape[1])
            ):
                offset = (complex(x, y) - centre) * axis.conjugate() / long
                distance = np.sqrt((offset.real * short / long) ** 2 + offset.imag**2)
                core = min(max((short - distance) / edge + 0.4, 0.0), 1.0)
                bloom = _BLOOM * max(1 - distance / (2.2 * short + 1), 0.0) ** 2
                added = brightness * (core + bloom) * min(opening[y, x] / 128, 1.0)
                image[y, x] += added
                if added > _HIDES:
                    glare[y, x] = 1
