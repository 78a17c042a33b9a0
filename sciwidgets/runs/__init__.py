"""The pipeline, `Run`, events and metrics."""
