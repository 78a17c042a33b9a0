"""Checking a run against its papers: decisions, evidence, evaluation and the report."""
