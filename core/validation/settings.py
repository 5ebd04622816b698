"""What a user can set when validating a database."""

from typing import Literal

from pydantic import Field

from collarette.core.settings import Settings

Contrast = Literal["standard", "printed"]


class Validation(Settings):
    """How a database is validated."""

    ground_truth: bool = False
    """Take the database's boundaries and masks from its ground truth, not from the localizer."""
    show_eyes: bool = False
    """Put the pixels and names of uploaded eyes in the report, which is then marked as private."""
    threshold: float | None = Field(None, gt=0, lt=1)
    """The Gabor distance at which FAR and FRR are given. Omitted: the threshold for duplicates."""
    all_pairs_up_to: int = Field(12_000, ge=2, le=100_000)
    """Up to this many images, all pairs are compared. Past it, a few images of every identity."""
    texture_sample: int = Field(100, ge=10, le=1000)
    """Images of each set whose texture is measured. The thesis takes 100."""
    contrast: Contrast = "standard"
    """Co-occurrence contrast: Haralick's, or with P squared as equation 3.7 prints it."""
    enhanced: bool = True
    """Normalize strips and fill their covered parts for Haar and PCA. Off is as Cui publishes."""
    components: int = Field(75, ge=1, le=500)
    """Principal components of Cui's recognizer."""
    training_images: int = Field(5, ge=1, le=10)
    """Images of each class that train Cui's recognizer. At least one is left for the test."""


class Validate(Validation):
    """A database to validate, and what to hold it against."""

    database: str = Field(min_length=1, max_length=64)
    """The id of a synthesize or localize job."""
    reference: str | None = Field(None, min_length=1, max_length=64)
    """The id of a job with real eyes, to compare the database with and to search for leaks."""
    textures: str | None = Field(None, min_length=1, max_length=64)
    """The id of a localize job whose uploads are non-iris textures. Omitted: built-in ones."""
