"""What can be asked of the analysis."""

from typing import Literal

from pydantic import Field

from collarette.core.settings import Settings

ReadAs = Literal["auto", "eye", "strip", "texture"]


class Analysis(Settings):
    """How each image is analyzed."""

    read_as: ReadAs = "auto"
    """What the images are. `auto` takes one that is four times as wide as high for a strip, one
    with an iris for an eye, and any other for a texture."""
    levels: int = Field(16, ge=2, le=256)
    """Grey levels of the difference histograms. The Gibbs model uses at most 16."""
    keep: float = Field(0.1, gt=0, le=1)
    """The share of clique families that the published structure keeps."""
    families: int = Field(32, ge=1, le=128)
    """Clique families in the Gibbs model."""
    refine: bool = False
    """Refine the potentials by stochastic relaxation, and sample a texture from the model."""
    sweeps: int = Field(200, ge=10, le=2000)
    """Sweeps of the refinement."""
    seed: int = Field(0, ge=0, lt=2**63)
    """Seed of the refinement."""
