"""The one HTTP layer: retries, rate limits, size caps and secrets kept out of messages."""

from sciwidgets.net.client import HttpClient, Response
from sciwidgets.net.pace import HostRateLimiter, RateLimiter
from sciwidgets.net.retries import PassingFailure, Throttled
from sciwidgets.net.secrets import Secrets

__all__ = [
    "HostRateLimiter",
    "HttpClient",
    "PassingFailure",
    "RateLimiter",
    "Response",
    "Secrets",
    "Throttled",
]
