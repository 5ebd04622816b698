import dataclasses

from collarette.core.synthesis.texture import Examples


def some(examples, chosen):
    """A copy of the chosen examples, which a test may spoil."""
    return Examples(*(array[chosen] for array in dataclasses.astuple(examples)))
