"""From a texture to a near-infrared photograph of an eye, with its ground truth (thesis 3.3.1)."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
