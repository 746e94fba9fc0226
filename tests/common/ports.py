"""Ports that stay a server's own before it starts, and while it restarts."""

import socket
import weakref


def port_for(owner: object) -> int:
    """While the owner lives, the system offers it to nobody else, but a server may listen on it."""
    holder = socket.socket()
    holder.bind(("127.0.0.1", 0))
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    weakref.finalize(owner, holder.close)
    port: int = holder.getsockname()[1]
    return port
