"""Clients for OpenAI-compatible chat and embedding servers."""

from sciwidgets.llm.budget import Budget, Price
from sciwidgets.llm.cache import MemoryReplyCache, ReplyCache
from sciwidgets.llm.chat import AsyncChatClient, LLMClient
from sciwidgets.llm.embeddings import AsyncEmbeddingClient, Embedder
from sciwidgets.llm.tokens import estimate_tokens

__all__ = [
    "AsyncChatClient",
    "AsyncEmbeddingClient",
    "Budget",
    "Embedder",
    "LLMClient",
    "MemoryReplyCache",
    "Price",
    "ReplyCache",
    "estimate_tokens",
]
