"""The parameters of MRF synthesis, under the thesis's names."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from collarette.core.settings import Json, Settings
from collarette.core.strip_size import STRIP_COLUMNS, STRIP_ROWS

MOST_PIXELS = STRIP_ROWS * STRIP_COLUMNS // 16
"""In one primitive: half of a 45-degree sector. Synthesis can copy a primitive whole, and to
another radius, where the privacy check does not look."""
MOST_SECONDS = 30
"""The longest that one texture may be expected to take."""
_BRANCHING = 1.7  # not 2, since 2-means splits unevenly and the larger side is asked more often
PUBLISHED = {
    "primitives": 3,
    "primitive_size": 30,
    "weights": "gaussian",
    "neighbourhood": 9,
    "neighbourhood_shape": "square",
    "resolutions": 2,
    "iterations": 1,
    "tree_depth": 3,
}
"""The thesis's parameters, and the value that each takes when it is left out."""


class Primitive(Settings):
    """A rectangle of one source image's 512x64 strip."""

    image: str = Field(min_length=1, max_length=4096)
    """The image's name, as in the `image` column of the source's eyes.csv."""
    row: int = Field(ge=0, lt=STRIP_ROWS)
    """The top row. Row 0 is at the pupil."""
    column: int = Field(ge=0, lt=STRIP_COLUMNS)
    """The left column. The rectangle may run on past column 511 to column 0."""
    height: int = Field(30, ge=8, le=STRIP_ROWS)
    """In rows."""
    width: int = Field(30, ge=8, le=128)
    """In columns."""

    @model_validator(mode="after")
    def _inside_the_strip_and_small(self) -> Self:
        if self.row + self.height > STRIP_ROWS:
            raise ValueError(f"row + height must be at most {STRIP_ROWS}, the strip's height")
        if self.height * self.width > MOST_PIXELS:
            raise ValueError(
                f"height x width must be at most {MOST_PIXELS}, as a larger primitive could "
                "publish enough of a real eye to recognize it"
            )
        return self


class Mrf(Settings):
    """MRF synthesis. Setting any of the thesis's parameters chooses its pixel-by-pixel method."""

    search: Literal["coherent", "exhaustive", "tree"] = "coherent"
    """`coherent` joins small patches of many eyes, looks best and takes no other parameter.
    `exhaustive` (3.2.1) and `tree` (3.2.4) are the thesis's. `tree` is the default once another
    parameter is set."""
    primitives: (
        Annotated[int, Field(ge=1, le=16)]
        | Annotated[tuple[Primitive, ...], Field(min_length=1, max_length=16)]
        | None
    ) = None
    """How many primitives to choose for each identity (default 3), or the primitives themselves,
    from the pupil outwards."""
    primitive_size: int | None = Field(None, ge=8, le=int(MOST_PIXELS**0.5))
    """The side of an automatically chosen primitive, in pixels (default 30)."""
    weights: Literal["linear", "gaussian"] | None = None
    """How the primitives share the strip: fading from one to the next (3.2.3.1), or the first by
    the pupil and the others as peaks on the last (3.2.3.2, the default)."""
    neighbourhood: int | None = Field(None, ge=3, le=23)
    """The side of the causal neighbourhood at full resolution, an odd number (default 9)."""
    neighbourhood_shape: Literal["square", "learned"] | None = None
    """`learned` takes as many neighbours as the square has, from the strongest cliques of the
    source's interaction structure (4.3.1). The default is `square`."""
    resolutions: int | None = Field(None, ge=1, le=4)
    """Levels of the Gaussian pyramid (3.2.2; default 2)."""
    iterations: int | None = Field(None, ge=1, le=20)
    """Raster scans of each level (default 1)."""
    tree_depth: int | None = Field(None, ge=1, le=10)
    """Levels of the tree that `tree` searches (default 3)."""

    @classmethod
    def filled_in(cls, given: Json) -> Json:
        published = [name for name in PUBLISHED if name in given]
        search = given.get("search", "tree" if published else "coherent")
        if search != "coherent":
            return PUBLISHED | given | {"search": search}
        if published:
            raise ValueError(f"{published[0]} needs search to be exhaustive or tree, not coherent")
        return given

    @model_validator(mode="after")
    def _workable(self) -> Self:
        if self.search == "coherent":
            return self
        assert self.neighbourhood and self.resolutions
        if self.neighbourhood % 2 == 0:
            raise ValueError("neighbourhood must be an odd number")
        side = min(min(shape) for shape in self.shapes)
        if side < self.neighbourhood:
            raise ValueError(f"neighbourhood must be at most {side}, the smallest primitive's side")
        if side < 3 << (self.resolutions - 1):
            raise ValueError(f"resolutions is too high for a primitive of {side} pixels")
        if cost(self) > MOST_SECONDS:
            raise ValueError(
                f"a texture would take about {cost(self):.0f} s and the limit is {MOST_SECONDS} s: "
                "lower iterations, neighbourhood or the primitives' size, or use a deeper tree"
            )
        return self

    @property
    def named(self) -> tuple[Primitive, ...]:
        """The primitives that the user named, if any."""
        return self.primitives if isinstance(self.primitives, tuple) else ()

    @property
    def shapes(self) -> list[tuple[int, int]]:
        """The height and width of each primitive. The coherent search has none."""
        if isinstance(self.primitives, int) and self.primitive_size:
            return [(self.primitive_size, self.primitive_size)] * self.primitives
        return [(primitive.height, primitive.width) for primitive in self.named]

    def anonymous(self) -> Json:
        """These settings as JSON, with a number in place of each source image's name."""
        dump = self.model_dump(mode="json", exclude_none=True)
        names = list(dict.fromkeys(primitive.image for primitive in self.named))
        for primitive in dump["primitives"] if names else ():
            primitive["image"] = f"source image {names.index(primitive['image']) + 1}"
        return dump


def cost(settings: Mrf) -> float:
    """Roughly the CPU seconds that one texture takes, fitted to timings on one core."""
    if settings.search == "coherent":
        return 0.015
    assert settings.neighbourhood and settings.iterations and settings.tree_depth
    sizes = [height * width for height, width in settings.shapes]
    depth = settings.tree_depth if settings.search == "tree" else 0
    area = settings.neighbourhood**2
    trees = 1e-8 * sum(sizes) * area * (depth + 1) + 1e-4 * len(sizes) * 2**depth
    compared = max(sizes) / _BRANCHING**depth + 2 * depth + 10
    return (
        0.01
        + trees
        + STRIP_ROWS * STRIP_COLUMNS * settings.iterations * compared * (3e-9 + 7e-11 * area)
    )
