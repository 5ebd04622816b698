"""Hong's normalization of grey levels (thesis 2.5.1, step 5)."""

import numpy as np

from collarette.core.eye import CLEAR, Grey, Strip

MEAN = 128.0
VARIANCE = 40.0**2  # three standard deviations fit on each side of the mean


def enhance(strip: Strip, mean: float = MEAN, variance: float = VARIANCE) -> Grey:
    """The strip with its clear iris brought to mean M0 and variance V0 (equation 2.12).

    The equation's two branches are one straight line. Covered pixels follow the same line, and
    what falls outside 0 to 255 is clipped.
    """
    clear = strip.pixels[strip.mask == CLEAR]
    values = clear if clear.size else strip.pixels
    gain = np.sqrt(variance / values.var()) if values.var() else 0.0
    return np.rint(mean + gain * (strip.pixels - values.mean())).clip(0, 255).astype(np.uint8)
