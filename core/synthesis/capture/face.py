"""A person's face, painted once and then sampled for each photograph."""

from dataclasses import dataclass

import cv2
import numpy as np

from collarette.core.eye import Grey, Plane
from collarette.core.planes import blur, clamp, ramp
from collarette.core.synthesis.capture import canvas, skin
from collarette.core.synthesis.capture.brush import bell, clouds, enlarge
from collarette.core.synthesis.capture.globe import BOX, shade_globe
from collarette.core.synthesis.capture.grain import grain, mottling
from collarette.core.synthesis.capture.hair import paint_brow
from collarette.core.synthesis.capture.lashes import Lashes
from collarette.core.synthesis.capture.person import Person
from collarette.core.synthesis.capture.relief import Relief, sculpt

SHADE_UNIT, GLOSS_UNIT = 170, 64
"""The byte values that stand for 1 in the layers."""


@dataclass(frozen=True, eq=False)
class Face:
    """`layers` has four bytes for each pixel of the canvas: shade, opening, grain and gloss.

    The opening is 255 between the lids and 0 on the skin.
    """

    person: Person
    layers: Grey
    relief: Relief


def paint_face(person: Person, lashes: Lashes) -> Face:
    """Everything but the iris, the lashes and the light, with the lids at rest."""
    relief = sculpt(person)
    shadow = lashes.shadow(person.lids)
    x, y = canvas.axes(canvas.COARSE)
    from_inner = np.hypot(x - person.lids.inner.real - 0.25, y - person.lids.inner.imag + 0.15)
    from_outer = np.hypot(x - person.lids.outer.real, y - person.lids.outer.imag)

    shade = relief.shade * (1 - 0.1 * bell(from_inner / 0.5))
    shade = enlarge(shade, canvas.COARSE // canvas.FINE, smooth=True)
    shade = enlarge(shade * mottling(person, relief.softness) * shadow, canvas.FINE)
    patches = (1 + 0.3 * clouds(person.detail("gloss"), from_inner.shape, 4)).clip(0)
    dry = ramp(from_inner, 0.1, 2.0) * ramp(from_outer, 0.1, 0.6)
    gloss = enlarge(patches * dry * canvas.interior(canvas.COARSE), canvas.COARSE)
    skin.paint_lids(shade, gloss, person)
    skin.paint_moles(shade, person)
    paint_brow(shade, relief.softness, person)

    opening = _opening(person)
    shade[BOX] += opening * (shade_globe(person, shadow) - shade[BOX])
    gloss[BOX] *= 1 - opening
    whole = np.zeros(shade.shape, np.uint8)
    whole[BOX] = cv2.convertScaleAbs(opening, alpha=255)
    layers = (
        cv2.convertScaleAbs(shade, alpha=SHADE_UNIT),
        whole,
        grain(person),
        cv2.convertScaleAbs(gloss, alpha=GLOSS_UNIT),
    )
    return Face(person, np.asarray(cv2.merge(layers), np.uint8), relief)


def _opening(person: Person) -> Plane:
    """1 between the lids, within BOX. A hood's edge is crisp, and the wet lower margin is soft."""
    x, y = canvas.axes()
    x, y = x[BOX[1]], y[BOX[0]]
    lids = person.lids
    along = lids.along(x)
    ragged = 0.02 * blur(person.detail("margin").standard_normal((1, len(x)), np.float32), 4)[0]
    upper, lower = lids.margins(x)
    upper = upper + ragged
    upper_soft = (0.02 if person.hooded else 0.04) + 0.05 * ramp(np.abs(along - 0.55), 0.25, 0.55)
    lower_soft = 0.07 + 0.06 * ramp(np.abs(along - 0.55), 0.15, 0.5)
    upper_soft *= np.hypot(1, clamp(np.gradient(upper) * canvas.SCALE, -3, 3))
    lower_soft *= np.hypot(1, clamp(np.gradient(lower) * canvas.SCALE, -3, 3))
    inside = np.minimum((y - upper) / upper_soft, (lower - y) / lower_soft)
    return np.asarray(clamp(inside + 0.5) * clamp(np.minimum(along, 1 - along) * 40), np.float32)
