"""From an image to an eye, and from an eye to a strip (thesis 2.5.1)."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
