"""A TCP relay on loopback, which breaks the connections that carry much to the server."""

import contextlib
import math
import select
import socket
import socketserver
import threading


class Relay(socketserver.ThreadingTCPServer):
    """It goes by size, which needs no knowledge of gRPC or of WebSocket's masks."""

    daemon_threads = True

    def __init__(self, server_port, most_bytes=math.inf, most_cuts=0, is_silent=False):
        super().__init__(("127.0.0.1", 0), Connection)
        self.server_port, self.most_bytes, self.most_cuts = server_port, most_bytes, most_cuts
        self.address = f"127.0.0.1:{self.server_address[1]}"
        # Whether a cut connection is left open, for the client to give up on.
        self.is_silent = is_silent
        self.connections = self.cuts = 0
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()


class Connection(socketserver.BaseRequestHandler):
    def handle(self):
        relay, client, carried = self.server, self.request, 0
        relay.connections += 1
        address = ("127.0.0.1", relay.server_port)
        with contextlib.suppress(ConnectionError), socket.create_connection(address) as server:
            while True:
                source = select.select([client, server], [], [])[0][0]
                if not (data := source.recv(1 << 16)):
                    return
                carried += len(data) if source is client else 0
                if carried > relay.most_bytes and relay.cuts < relay.most_cuts:
                    relay.cuts += 1
                    while relay.is_silent and client.recv(1 << 16):
                        pass
                    return
                (server if source is client else client).sendall(data)
