"""The request to localize. It is apart from its kind so that the command line starts quickly."""

from typing import Literal

from collarette.core.settings import Settings


class Localize(Settings):
    """What to make of each uploaded image, beside its mask and strip."""

    overlays: bool = False
    """Add a picture of each image with its boundaries and mask drawn on it."""
    enhanced: bool = False
    """Add each strip after Hong's normalization."""
    method: Literal["default", "published"] = "default"
    """`published` finds circles and parabolas exactly as the thesis does, and is less accurate."""
