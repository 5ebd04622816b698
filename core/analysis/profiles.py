"""Everything that is derived from a user's strips, in the form in which it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from collarette.core import arrays
from collarette.core.analysis import index, matcher, structure
from collarette.core.analysis.details import COLUMNS, ROWS, Detail
from collarette.core.analysis.elastic import Pattern

VERSION = 1
"""Raise it whenever the same strips would give another profile. Stored users are then rebuilt."""


@dataclass(frozen=True)
class Profile:
    """A user's entry in the index, their matcher's template, and their strongest cliques."""

    sketch: bytes
    template: bytes
    cliques: bytes


def profile_of(details: Sequence[Detail]) -> Profile:
    """The profile of one or more images of one eye."""
    strengths, template = structure.strengths_of(details), matcher.template_of(details)
    steps = np.rint(template.values * (127 / np.abs(template.values).max())).astype(np.int8)
    cliques = structure.cliques_of(details, strengths)
    return Profile(index.sketch(strengths, template), steps.tobytes(), arrays.pack(cliques))


def read_template(stored: bytes) -> Pattern:
    """A profile's `template`."""
    steps = np.frombuffer(stored, np.int8).reshape(ROWS, COLUMNS)
    return Pattern(np.divide(steps, 127, dtype=np.float32))


def read_cliques(stored: bytes) -> structure.Cliques:
    """A profile's `cliques`."""
    return arrays.unpack(structure.Cliques, stored)
