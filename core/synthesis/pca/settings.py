"""The parameters of Cui's section 3."""

from typing import Literal

from pydantic import Field

from collarette.core.settings import Settings


class Pca(Settings):
    """Synthesis from principal components. Distances are in grey levels of the coarse strip."""

    form: Literal["improved", "published"] = "improved"
    """`published` follows the paper to the letter; its identities can match one another."""
    components: int = Field(75, ge=2, le=400)
    """K, the number of principal components. It takes more training images than that."""
    extension: float = Field(0.1, ge=0, le=2)
    """How far the bounds of each coefficient are widened, as a share of their width."""
    T: float | None = Field(None, ge=0.001, le=100_000)
    """The threshold: the radius of a class. By default it is the distance within which 1% of
    pairs of training eyes fall, lowered if need be until two million classes fit."""
    M: float | None = Field(None, ge=0, le=100_000)
    """The margin: class centres are at least T + M apart. By default a tenth of T."""
    delta: float | None = Field(None, ge=0, le=100_000)
    """The most that a sample's coefficient differs from its class centre. By default T / 20."""
    super_resolution: bool = True
    """Whether to add fine detail, learned from the training eyes, to the coarse strip."""
