"""Keeping a link that a stranger wrote from reaching this machine or its network."""

from __future__ import annotations

import asyncio
import socket
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

# These carry an IPv4 address in their last 32 bits: mapped, compatible and NAT64.
_WRAPPERS = [ip_network(prefix) for prefix in ("::ffff:0:0/96", "::/96", "64:ff9b::/96")]


def is_public(address: str) -> bool:
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address):
        if parsed.is_site_local:
            return False
        wrapped = any(parsed in network for network in _WRAPPERS)
        parsed = ip_address(int(parsed) & 0xFFFFFFFF) if wrapped else parsed.sixtofour or parsed
    return parsed.is_global and not parsed.is_multicast


async def leads_inside(host: str) -> bool:
    """Whether a host has a private address. A name unknown here may still be known to a proxy."""
    if host.rstrip(".").rpartition(".")[2] == "localhost":
        return True
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError, UnicodeError:
        return False
    return not all(is_public(str(info[4][0])) for info in found)


def public_socket(info: Any) -> socket.socket:
    """Checks the address that is about to be dialled, as a name can change its address between lookups."""
    family, kind, protocol, _, address = info
    if not is_public(address[0]):
        raise OSError(0, "it is a private address")
    return socket.socket(family, kind, protocol)
