"""Processors that work on an `Envelope` of related frames, and the registry that names them."""
