"""Textures from a Markov random field over pieces of example irises (thesis 3.2)."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
