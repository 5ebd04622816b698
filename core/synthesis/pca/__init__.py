"""Cui et al. 2004: irises from principal components, enhanced by super-resolution."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
