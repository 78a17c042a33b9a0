"""Sinks that store a table: files and databases."""
