"""Steps that clean a table, sinks that write it out, and validators for single entities."""

import lazy_loader

# Validators and names are used during a run, which should not wait for pandas or plotly to load.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
