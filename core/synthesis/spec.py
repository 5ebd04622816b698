"""What a user asks for: one model for HTTP, the command line, the page and the library."""

import secrets
from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator

from collarette.core import limits
from collarette.core.settings import Json, Settings
from collarette.core.synthesis.capture.settings import Camera, Capture, Difficulty
from collarette.core.synthesis.mrf.settings import Mrf
from collarette.core.synthesis.pca.settings import Pca

_DRAWN_SEEDS = 2**53  # what JavaScript, and so any JSON client, holds exactly


class Spec(Settings):
    """A synthetic database. The same spec and seed give the same pixels."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"identities": 10, "samples": 4},
                {"identities": 100, "samples": 5, "camera": "close", "difficulty": "hard"},
            ]
        }
    )

    identities: int = Field(10, ge=1, le=1_000_000)
    """How many eyes."""
    samples: int = Field(4, ge=1, le=10_000)
    """How many images of each eye."""
    first_identity: int = Field(0, ge=0, le=1_000_000_000)
    """The number of the first eye. To extend a database, give its seed and its count of eyes."""
    seed: int = Field(default_factory=lambda: secrets.randbelow(_DRAWN_SEEDS), ge=0, lt=2**64)
    """Chooses the people. If it is left out, one is drawn at random and recorded."""
    source: str | None = Field(None, min_length=1, max_length=4096)
    """Real eyes to learn from: the id of a localize job, or on the command line a path."""
    method: Literal["mrf", "pca", "anatomy"] = "anatomy"
    """How textures are made. The default is `mrf` with a source, else `anatomy`."""
    camera: Camera = "vga"
    """`vga` is 640x480, the eye and its surroundings. `close` is 320x280, filled by the iris."""
    difficulty: Difficulty = "typical"
    """Presets of the ranges in `capture`."""
    both_eyes: bool = False
    """Make each even eye and the next the left and right of one subject, with unrelated irises."""
    format: Literal["png", "bmp", "jpeg"] = "png"
    """The file format of the images. Masks and strips are always PNG."""
    strips: bool = False
    """Add each iris unwrapped by its true boundaries."""
    label_maps: bool = False
    """Add a map of skin, sclera, iris, pupil, lash and reflection for each image."""
    capture: Capture = Capture()
    """Ranges of what changes between samples."""
    mrf: Mrf = Mrf()
    """Parameters of the `mrf` method."""
    pca: Pca = Pca()
    """Parameters of the `pca` method."""

    @classmethod
    def filled_in(cls, given: Json) -> Json:
        return {"method": "mrf" if "source" in given else "anatomy"} | given

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.images > limits.SYNTHETIC_IMAGES:
            raise ValueError(
                f"identities x samples is {self.images:,}, and one job makes at most "
                f"{limits.SYNTHETIC_IMAGES:,} images; use first_identity to make more in parts"
            )
        for name, default in (("mrf", Mrf()), ("pca", Pca())):
            if self.method != name and getattr(self, name) != default:
                raise ValueError(f"{name} has parameters, but method is {self.method}")
        if self.mrf.named and not self.source:
            raise ValueError("mrf.primitives names images, so it needs a source")
        return self

    @property
    def images(self) -> int:
        """How many images the database holds."""
        return self.identities * self.samples

    def recorded(self, source_digest: str | None) -> Json:
        """Every setting as JSON, with nothing that names the source or its files."""
        return self.model_dump(mode="json") | {
            "source": source_digest,
            "capture": self.capture.resolved(self.difficulty).model_dump(mode="json"),
            "mrf": self.mrf.anonymous(),
        }
