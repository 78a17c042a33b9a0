"""Fields, extractors, evidence and relevance filters."""
