"""Table files as people save them."""

import lazy_loader

# The exporters use `formulas` during a run, which should not wait for pandas to load.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
