"""From a labelled database to a verdict (thesis 3.4, Cui sections 2 and 3)."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
