"""Extraction by a language model. The model proposes values; the toolkit finds each one in the paper."""

from sciwidgets.extraction.model.extractor import AsyncLLMEntityExtractor

__all__ = ["AsyncLLMEntityExtractor"]
