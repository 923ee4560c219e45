"""Keeps a service process on loopback and away from the host's OpenStack settings."""

import socket
import sys
from typing import Any

from .lab import LOOPBACK


def refuse_outside(event: str, args: tuple[Any, ...]) -> None:
    """Audit hook: no address but 127.0.0.1, no name look-up, no sudo."""
    if event in ("socket.bind", "socket.connect", "socket.sendto"):
        host = args[1][0] if isinstance(args[1], tuple) else args[1]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = args[0]
    elif event == "subprocess.Popen" and "sudo" in args[1]:
        raise PermissionError(f"openstack-lab: refusing to run {args[1]}")
    else:
        return
    if host != LOOPBACK:
        raise PermissionError(f"openstack-lab: refusing {event} for {host!r}")


def confine() -> None:
    sys.addaudithook(refuse_outside)
    socket.getfqdn = lambda name="": "localhost"

    from oslo_config import cfg
    from oslo_utils import netutils

    # nova and cinder compute their my_ip default on import, with a socket aimed outside.
    netutils.get_my_ipv4 = lambda: LOOPBACK
    cfg.find_config_files = cfg.find_config_dirs = lambda *args, **kwargs: []
