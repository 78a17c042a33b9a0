"""Finding rows that are one object under different names."""
