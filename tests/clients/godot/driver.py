"""Runs driver.gd. Godot 3 cannot read its standard input, so commands go over a socket, as
Variants: its JSON parser would round their numbers."""

import json
import os
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
NIL, BOOL, INT, REAL, STRING, DICTIONARY, ARRAY = 0, 1, 2, 3, 4, 18, 19
WIDE = 1 << 16


def variant(value):
    match value:
        case None:
            return struct.pack("<I", NIL)
        case bool():
            return struct.pack("<II", BOOL, value)
        case int():
            return struct.pack("<Iq", INT | WIDE, value)
        case float():
            return struct.pack("<Id", REAL | WIDE, value)
        case str():
            text = value.encode()
            return struct.pack("<II", STRING, len(text)) + text + bytes(-len(text) % 4)
        case dict():
            members = (variant(key) + variant(item) for key, item in value.items())
            return struct.pack("<II", DICTIONARY, len(value)) + b"".join(members)
    return struct.pack("<II", ARRAY, len(value)) + b"".join(map(variant, value))


def tell(connection, command):
    encoded = variant(command)
    connection.sendall(struct.pack("<I", len(encoded)) + encoded)


with socket.create_server(("127.0.0.1", 0)) as listener, tempfile.TemporaryDirectory() as home:
    port = str(listener.getsockname()[1])
    project = HERE.parents[2] / "clients" / "godot"
    with (log_file := Path(home) / "log").open("w") as log:
        godot = subprocess.Popen(
            ["godot3-server", "--path", project, "--script", HERE / "driver.gd"],
            env={"PATH": os.environ["PATH"], "HOME": home, "LANG": "en", "COMMAND_PORT": port},
            stdout=log,
            stderr=log,
        )
        try:
            listener.settimeout(60)
            with listener.accept()[0] as connection, connection.makefile("rb") as answers:
                connection.settimeout(60)
                for line in sys.stdin:
                    tell(connection, json.loads(line))
                    answer = json.loads(answers.readline())
                    # Godot carries on after a script's fault.
                    assert "SCRIPT ERROR" not in log_file.read_text()
                    print(json.dumps(answer), flush=True)
                tell(connection, None)
                status = godot.wait(60)
        finally:
            godot.kill()
            print(printed := log_file.read_text(), file=sys.stderr)
sys.exit(status or "SCRIPT ERROR" in printed or "leaked" in printed)
