"""Plain HTTP and WebSocket clients for the gateway."""

import asyncio
import http.client
import json
import socket

import websockets
from google.protobuf import json_format

TICK = "/skulk.v1.MatchService/Tick"
TICKS = "/skulk.v1.MatchService/StreamTicks"
LIST_LEVELS = "/skulk.v1.LevelService/ListLevels"


def as_json(message):
    return json_format.MessageToJson(message, indent=None)


def fetch(daemon, path, body="", method="POST", tls=None, **headers):
    """The status, the JSON of each line, and the headers."""
    options = {"host": "127.0.0.1", "port": daemon.http_port, "timeout": 60}
    kind = http.client.HTTPSConnection if tls else http.client.HTTPConnection
    connection = kind(**options, **({"context": tls} if tls else {}))
    try:
        connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
        reply = connection.getresponse()
        return reply.status, [json.loads(line) for line in reply.read().splitlines()], reply.headers
    finally:
        connection.close()


def dial(daemon, sent=b""):
    connection = socket.create_connection(("127.0.0.1", daemon.http_port), timeout=60)
    connection.sendall(sent)
    return connection


def read_all(connection):
    with connection, connection.makefile("rb") as stream:
        return stream.read().decode()


def connect(daemon, path=TICKS, tls=None, **options):
    scheme = "wss" if tls else "ws"
    url = f"{scheme}://127.0.0.1:{daemon.http_port}{path}"
    return websockets.connect(url, ssl=tls, max_size=None, open_timeout=60, **options)


async def rest_of(stream):
    """The messages that are still to come, and the close code."""
    messages = []
    try:
        while True:
            messages.append(json.loads(await asyncio.wait_for(stream.recv(), 60)))
    except websockets.ConnectionClosed:
        return messages, stream.close_code


def converse(daemon, path, messages, **options):
    async def talk():
        async with connect(daemon, path, **options) as stream:
            try:
                for message in messages:
                    await stream.send(message)
            except websockets.ConnectionClosed:
                pass
            return await rest_of(stream)

    return asyncio.run(talk())
