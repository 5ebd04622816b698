"""A person's face, painted once and then sampled for each photograph."""

from dataclasses import dataclass

import cv2
import numpy as np

from collarette.core.compiled import kernel
from collarette.core.eye import Grey
from collarette.core.synthesis.capture import canvas, skin
from collarette.core.synthesis.capture.brush import Plane, bell, blur, clouds, enlarge, ramp
from collarette.core.synthesis.capture.globe import BOX, shade_globe
from collarette.core.synthesis.capture.hair import Lashes, paint_brow
from collarette.core.synthesis.capture.person import Person
from collarette.core.synthesis.capture.relief import Relief, sculpt

SHADE_UNIT, GRAIN_UNIT, GLOSS_UNIT = 170, 30, 80
"""The byte values that stand for 1 in the layers. Grain is signed, and counts from 128."""


@dataclass(frozen=True, eq=False)
class Face:
    """`layers` has four bytes for each pixel of the canvas: shade, opening, grain and gloss.

    The opening is 255 between the lids and 0 on the skin.
    """

    layers: Grey
    relief: Relief


def paint_face(person: Person, lashes: Lashes) -> Face:
    """Everything but the iris, the lashes and the light, with the lids at rest."""
    relief = sculpt(person)
    opening = _opening(person)
    x, y = canvas.axes(canvas.COARSE)
    corner = np.hypot(x - person.lids.inner.real - 0.25, y - person.lids.inner.imag + 0.15)
    rim = np.hypot(x - person.lids.outer.real, y - person.lids.outer.imag)
    shade = enlarge(relief.shade * (1 - 0.1 * bell(corner / 0.5)), canvas.COARSE, smooth=True)
    patches = (1 + 0.3 * clouds(person.detail("gloss"), corner.shape, 4)).clip(0)
    gloss = enlarge(patches * ramp(corner, 0.2, 0.8) * ramp(rim, 0.1, 0.6), canvas.COARSE)
    grain, mottling = skin.grain(person)
    shade *= mottling
    skin.paint_lids(shade, gloss, person)
    skin.paint_moles(shade, person)
    paint_brow(shade, relief.softness, person)
    shade[BOX] += opening * (shade_globe(person) - shade[BOX])
    shade[BOX] *= lashes.shadow(person.lids)[BOX]
    gloss[BOX] *= 1 - opening
    whole = np.zeros(shade.shape, np.uint8)
    whole[BOX] = cv2.convertScaleAbs(opening, alpha=255)
    layers = (
        cv2.convertScaleAbs(shade, alpha=SHADE_UNIT),
        whole,
        cv2.convertScaleAbs(grain, alpha=GRAIN_UNIT, beta=128),
        cv2.convertScaleAbs(gloss, alpha=GLOSS_UNIT),
    )
    return Face(np.asarray(cv2.merge(layers), np.uint8), relief)


def _opening(person: Person) -> Plane:
    """1 between the lids, within BOX. A hood's edge is crisp, and the wet lower margin is soft."""
    x, y = canvas.axes()
    x, y = x[BOX[1]], y[BOX[0]]
    lids = person.lids
    along = lids.along(x)
    ragged = 0.02 * blur(person.detail("margin").standard_normal((1, len(x)), np.float32), 4)[0]
    upper, lower = lids.upper(x) + ragged, lids.lower(x)
    upper_soft = (0.015 if person.hooded else 0.035) + 0.05 * ramp(np.abs(along - 0.55), 0.25, 0.55)
    lower_soft = 0.07 + 0.06 * ramp(np.abs(along - 0.55), 0.15, 0.5)
    under = (y - upper) / (upper_soft * np.hypot(1, np.gradient(upper, x).clip(-3, 3)))
    over = (lower - y) / (lower_soft * np.hypot(1, np.gradient(lower, x).clip(-3, 3)))
    ends = (np.minimum(along, 1 - along) * 40).clip(0, 1)
    return (np.minimum(under, over) + 0.5).clip(0, 1) * ends
