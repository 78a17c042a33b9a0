"""The proxy that the user's environment names for an address."""

from __future__ import annotations

from ipaddress import ip_address
from urllib.parse import urlsplit

from sciwidgets.errors import ConfigError


def proxy_for(url: str) -> str | None:
    """Follow HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY. This machine is always reached directly."""
    parts = urlsplit(url)
    if _is_this_machine(parts.hostname or ""):
        return None
    from urllib.request import getproxies, proxy_bypass

    proxies = getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc):
        return None
    if "://" not in proxy:
        return f"http://{proxy}"
    if not proxy.lower().startswith(("http://", "https://")):
        raise ConfigError(
            f"Only HTTP proxies are supported. Set {parts.scheme.upper()}_PROXY to one, "
            f"or add {parts.hostname} to NO_PROXY."
        )
    return proxy


def _is_this_machine(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified
