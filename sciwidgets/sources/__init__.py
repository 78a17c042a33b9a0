"""Where papers come from."""

import lazy_loader

# Lazy, so that a worker process starts without asyncio.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
