"""The localizer as the thesis gives it (2.5.1, steps 1 to 3)."""

import numpy as np

from collarette.core.errors import NoIrisError
from collarette.core.eye import Contour, Eye, Geometry, Grey, Plane
from collarette.core.localization import eyelids, masks
from collarette.core.localization import integro_differential as operator
from collarette.core.localization.pyramid import Pyramid, as_grey
from collarette.core.planes import blur

_SEARCHED_AREA = 40_000  # pixels; the search is exhaustive, so a larger image is halved first
_BLUR = 1.0  # pixels, of the Gaussian with which Daugman smooths the derivative
_PUPIL_RADII = (0.04, 0.3)  # of the image's shorter side; the thesis gives no ranges
_LIMBUS_RADII = (1.7, 4.5)  # of the pupil's radius; any nearer, the pupil's own edge would win
_CENTRE_SHIFT = 0.25  # of the pupil's radius


def localize_published(pixels: Grey) -> Eye:
    """Two circles and two parabolas, each at the plain maximum of its operator.

    Like the thesis, it masks no lash or reflection, and answers whether or not there is an eye.
    """
    image = as_grey(pixels)
    if min(image.shape) < 32:
        raise NoIrisError("the image is too small to show an iris")
    pyramid = Pyramid(image)
    level = pyramid.first_within(_SEARCHED_AREA)
    slopes = operator.gradients(_smooth(pyramid.levels[level]), knee=None)

    radii = np.arange(*np.multiply(_PUPIL_RADII, min(slopes.shape[1:])))
    whole = operator.circles(radii, operator.arcs(-90, 90, 24))
    pupil = operator.strongest(slopes, whole, *map(range, slopes.shape[1:]))

    sides = operator.circles(
        np.arange(*np.multiply(_LIMBUS_RADII, pupil.r)), operator.arcs(-45, 45, 24)
    )
    shift = round(_CENTRE_SHIFT * pupil.r)
    rows, columns = (range(int(at) - shift, int(at) + shift + 1) for at in (pupil.y, pupil.x))
    iris = operator.strongest(slopes, sides, rows, columns)

    pupil, iris = (Contour(c.x * 2**level, c.y * 2**level, c.r * 2**level) for c in (pupil, iris))
    window = eyelids.window_on(iris)
    change = np.abs(operator.gradients(_smooth(pyramid.view(window)), knee=None)[1])
    change *= eyelids.off_pupil(window, pupil)
    upper, lower = (
        eyelids.strongest(change[::side][: window.half], window, side) for side in (1, -1)
    )
    geometry = Geometry(pupil, iris, upper, lower)
    return Eye(image, geometry, masks.between_lids(geometry, image.shape))


def _smooth(pixels: Grey) -> Plane:
    return blur(pixels.astype(np.float32), _BLUR)
