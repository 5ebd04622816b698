"""Which pixels are iris, and which of those a lash or a reflection covers."""

import cv2
import numpy as np

from collarette.core.eye import CLEAR, COVERED, Geometry, Grey
from collarette.core.localization.contours import ANGLES

_FRACTION_BITS = 4


def between_lids(geometry: Geometry, shape: tuple[int, ...]) -> Grey:
    """A mask that is CLEAR from the pupil to the limbus and from lid to lid."""
    mask = np.zeros(shape, np.uint8)
    for contour, value in ((geometry.iris, CLEAR), (geometry.pupil, 0)):
        corners = np.rint(np.column_stack(contour.points(ANGLES)) * 2**_FRACTION_BITS)
        cv2.fillPoly(mask, [corners.astype(np.int32)], value, shift=_FRACTION_BITS)
    x, y = np.arange(shape[1]), np.arange(shape[0])[:, None]
    if geometry.upper_lid:
        mask[y < geometry.upper_lid.height(x)] = 0
    if geometry.lower_lid:
        mask[y > geometry.lower_lid.height(x)] = 0
    return mask


def draw(image: Grey, geometry: Geometry) -> Grey:
    """The mask of an eye, as `Eye` defines it."""
    mask = between_lids(geometry, image.shape)
    values = image[mask > 0].astype(np.float32)
    if len(values):
        middle = np.median(values)
        spread = 1.5 * np.median(np.abs(values - middle)) + 1
        mask[(mask > 0) & (np.abs(image - middle) > 3.5 * spread)] = COVERED
    return mask
