"""The README.txt of a localize or synthesize archive."""

import textwrap
from collections.abc import Mapping

from collarette.core.archive.layout import TABLE

_SHARED = f"""\
{TABLE} has a row for every image, in UTF-8. Text that a spreadsheet would run as a formula has
an apostrophe in front.

Coordinates are pixels of the image as displayed. The origin is the centre of the top-left pixel,
y runs down, and angles are degrees clockwise from three o'clock.

A mask is a grey PNG of its image's size: 255 is clear iris, 128 is iris between the lids but under
a lash or a reflection, and 0 is the rest.

A strip is the iris unwrapped to 512x64, not enhanced and not blacked out. Row 0 is at the pupil.
Column 0 is at three o'clock, and columns run clockwise. Its mask has the same three values.
"""
_COLUMNS = {
    "identity": "The eye's label. Empty if it is unknown.",
    "status": "ok, or why the image failed.",
    "mask, strip, strip_mask": "Paths in this archive, or empty.",
    "pupil_x, pupil_y, pupil_r, iris_x, iris_y, iris_r": "The boundaries as circles.",
    "pupil_major, pupil_minor, pupil_angle, iris_major, iris_minor, iris_angle": (
        "The boundaries as ellipses with the same centres: semi-axes, and the major one's angle."
    ),
    "upper_lid_*, lower_lid_*": (
        "A lid's margin: at column X it is at y + slope (X - x) + curvature (X - x)^2. "
        "Empty where no lid was seen."
    ),
    "subject, side": "The person, and whether the eye is their left or right, where known.",
    "usable_area ... sharpness": (
        "The quality measures of ISO/IEC 29794-6, from 0 to 100; "
        "grey_utilization is in bits and iris_radius in pixels."
    ),
}


def readme(opening: str, columns: Mapping[str, str]) -> str:
    """The text, with the kind's own opening and its own columns."""
    entries = (
        f"{name}\n{textwrap.indent(textwrap.fill(meaning, 94), '    ')}"
        for name, meaning in (_COLUMNS | dict(columns)).items()
    )
    return "\n".join([opening, _SHARED, f"Columns of {TABLE}\n", *entries, ""])
