"""The requests that come with files, apart from their kinds so that commands start quickly."""

from typing import Literal, Self

from pydantic import Field, model_validator

from collarette.core.analysis.settings import Analysis
from collarette.core.settings import Settings
from collarette.worker.users.names import Name

_LEAST_RATE = 1e-12


class Localize(Settings):
    """What to make of each uploaded image, beside its mask and strip."""

    overlays: bool = False
    """Add a picture of each image with its boundaries and mask drawn on it."""
    enhanced: bool = False
    """Add each strip after Hong's normalization."""
    method: Literal["default", "published"] = "default"
    """`published` finds circles and parabolas exactly as the thesis does, and is less accurate."""


class Analyze(Analysis):
    """How to analyze each image, and whom to enrol."""

    pictures: int = Field(100, ge=0, le=10_000)
    """How many of the images, from the first, get pictures. They double its time and size."""
    user: Name | None = None
    """Also enrol the images, which must show one eye, for this user."""
    enroll: bool = False
    """Enrol each identity of a labelled upload as a user, in place of the analysis."""

    @model_validator(mode="after")
    def _enrols_eyes(self) -> Self:
        if (self.user or self.enroll) and self.read_as == "texture":
            raise ValueError("only eyes and strips can be enrolled, and `read_as` is `texture`")
        return self


class Verify(Settings):
    """Whose eye the images are said to show."""

    user: Name
    """The enrolled user."""
    false_match_rate: float = Field(1e-5, ge=_LEAST_RATE, le=0.1)
    """The chance that a request with someone else's eye is answered with a match."""


class Identify(Settings):
    """How sure the search must be."""

    false_match_rate: float = Field(1e-4, ge=_LEAST_RATE, le=0.1)
    """The chance that a request with a stranger's eye finds anyone, among however many users."""
