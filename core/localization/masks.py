"""Which pixels are iris, and which of those a lash or a reflection covers."""

import math
from dataclasses import replace

import cv2
import numpy as np

from collarette.core.eye import CLEAR, COVERED, Contour, Eyelid, Floats, Geometry, Grey
from collarette.core.localization.contours import outline
from collarette.core.localization.pyramid import shrunk
from collarette.core.planes import FRACTION_BITS, fixed_point, remap, resized

_WORKING_RADIUS = 120  # pixels; a larger iris is shrunk before lashes are sought
_RIM = 0.08  # iris radii below the upper lid in which a lash may start; more masks crypts too
_PLAIN = np.linspace(0.2, 0.85, 12)[:, None], np.r_[-3:8, 24:35]  # depths and rays that lids spare

# Each is in spreads of the iris's own grey. Lower masks more lashes, and more texture with them.
_LASH, _SHADOW, _GLINT = 2.0, 4.0, 4.0
_LEAST_SHINE = 0.35  # of the iris's grey; a spot that is less bright is pale tissue
_LEAST_SPREAD = 0.03  # of the iris's grey, for an iris with no texture to go by


def box(iris: Contour, shape: tuple[int, ...]) -> tuple[slice, slice]:
    """The rows and columns of an image that hold an iris."""
    reach = iris.r + sum(map(abs, iris.harmonics)) + 1
    rows, columns = (
        slice(*(min(max(round(at + side * reach), 0), size) for side in (-1, 1)))
        for at, size in zip((iris.y, iris.x), shape, strict=True)
    )
    return rows, columns


def between_lids(geometry: Geometry, shape: tuple[int, ...]) -> Grey:
    """A mask that is CLEAR from the pupil to the limbus and from lid to lid."""
    mask = np.zeros(shape, np.uint8)
    # fillPoly also sets the pixels under the outline, so each outline is drawn half a pixel in.
    for contour, value in ((geometry.iris, CLEAR), (geometry.pupil, 0)):
        inset = Contour(contour.x, contour.y, contour.r - 0.4, contour.harmonics)
        cv2.fillPoly(mask, [fixed_point(outline(inset))], value, shift=FRACTION_BITS)
    area = box(geometry.iris, shape)
    mask[area] *= geometry.between_lids(*_axes(area))
    return mask


def draw(image: Grey, geometry: Geometry) -> Grey:
    """The mask of an eye, as `Eye` defines it."""
    mask = between_lids(geometry, image.shape)
    area = box(geometry.iris, image.shape)
    if not mask[area].any():
        return mask
    stride = math.ceil(geometry.iris.r / _WORKING_RADIUS)
    pixels, ring = image[area], mask[area]
    if stride > 1:
        pixels = shrunk(pixels, stride)
    x, y = _axes(area, stride)
    lid = geometry.upper_lid or Eyelid(0, area[0].start, 0, 0)
    lowered = replace(lid, y=lid.y + _RIM * geometry.iris.r)
    rim = ~replace(geometry, upper_lid=lowered).between_lids(x, y)
    covered = _covered(
        pixels, ring[::stride, ::stride], rim, geometry.iris.r / stride, *_tone(image, geometry)
    )
    if stride > 1:
        covered = resized(covered, ring.shape, cv2.INTER_LINEAR)
    ring[(covered > 127) & (ring > 0)] = COVERED
    return mask


def _axes(area: tuple[slice, slice], stride: int = 1) -> tuple[Floats, Floats]:
    """The x (a row) and the y (a column) of every `stride`-th pixel of an area."""
    y, x = (np.arange(span.start, span.stop, stride, dtype=np.float32) for span in area)
    return x, y[:, None]


def _tone(image: Grey, geometry: Geometry) -> tuple[float, float, float]:
    """The darker and the brighter side's median grey, and the texture's spread about them."""
    depths, rays = _PLAIN
    inner, outer = outline(geometry.pupil)[rays], outline(geometry.iris)[rays]
    sides = np.sort(remap(image, inner + depths * (outer - inner)).T.reshape(2, -1)).astype(float)
    low, middle, high = sides[:, [int(share * sides.shape[1]) for share in (0.25, 0.5, 0.75)]].T
    spread = max((high - low).min() / 1.35, _LEAST_SPREAD * middle.mean(), 1)
    return float(middle.min()), float(middle.max()), float(spread)


def _covered(
    pixels: Grey,
    ring: Grey,
    rim: np.ndarray,
    radius: float,
    dim: float,
    bright: float,
    spread: float,
) -> Grey:
    """255 under reflections, and under dark streaks that reach in from the upper lid."""
    width = 2 * max(round(radius / 22), 1) + 1
    grown = np.ones((3, 3), np.uint8)
    smooth = cv2.blur(pixels, (1, 3))
    thin = cv2.morphologyEx(smooth, cv2.MORPH_BLACKHAT, np.ones((1, width), np.uint8))
    dark = ((thin > _LASH * spread) | (smooth < dim - _SHADOW * spread)) & (
        cv2.erode(ring, grown, iterations=2) > 0
    )
    joined = (dark | rim).view(np.uint8)
    joined[: round(0.2 * radius) + 1] = 1  # lashes also hang from a lid that is above the iris
    cv2.floodFill(joined, None, (0, 0), 2, flags=8)
    lashes = (joined == 2) & dark

    spots = cv2.morphologyEx(pixels, cv2.MORPH_TOPHAT, np.ones((width + 2, width + 2), np.uint8))
    shine = max(_GLINT * spread, _LEAST_SHINE * bright)
    glints = (spots > min(shine, 255 - bright) * 0.75) & (pixels > min(bright + shine, 250))
    glints |= pixels > bright + 1.5 * shine
    haloes = cv2.dilate(glints.view(np.uint8), grown, iterations=max(round(radius / 50), 1))
    return np.where(
        haloes + cv2.dilate(lashes.view(np.uint8), grown[:1]), np.uint8(255), np.uint8(0)
    )
