"""Iris textures drawn from the anatomy of the eye, with no data."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
