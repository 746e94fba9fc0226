"""A skulkd whose calls go by name, and whose use of the processor and of memory can be read."""

import contextlib
import ctypes
import functools
import json
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.message_factory import GetMessages
from programs import PROGRAMS, first_line, run, started

PROTOS = Path(__file__).resolve().parents[2] / "proto"


@functools.cache
def api() -> list[Any]:
    with tempfile.NamedTemporaryFile() as parsed:
        flags = "-I", PROTOS, "--include_imports", "-o", parsed.name
        run("protoc", *flags, *PROTOS.glob("skulk/v1/*.proto"))
        return list(FileDescriptorSet.FromString(parsed.read()).file)


@functools.cache
def classes() -> Any:
    """Of the messages, by their full names."""
    return GetMessages(api())


@functools.cache
def methods() -> dict[str, tuple[str, str, Any, Any]]:
    """By name: the path, the kind of call, and the classes of the request and the reply."""
    sides = "unary", "stream"
    return {
        method.name: (
            f"/{file.package}.{service.name}/{method.name}",
            f"{sides[method.client_streaming]}_{sides[method.server_streaming]}",
            classes()[method.input_type[1:]],
            classes()[method.output_type[1:]],
        )
        for file in api()
        for service in file.service
        for method in service.method
    }


class Server:
    def __init__(self, pid: int, channel: Any) -> None:
        self.channel = channel
        self.folder = Path("/proc", str(pid))
        self.clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(self.clock))

    def prepare(self, name: str, **fields: Any) -> Callable[[], Any]:
        """The call, which gives its reply, or a list of them if they are streamed."""
        path, kind, request_class, reply_class = methods()[name]
        method = getattr(self.channel, kind)(path, response_deserializer=reply_class.FromString)
        request = request_class(**fields).SerializeToString()

        def call() -> Any:
            answer = method(iter([request]) if kind.startswith("stream") else request)
            return list(answer) if kind.endswith("stream") else answer

        return call

    def call(self, name: str, **fields: Any) -> Any:
        return self.prepare(name, **fields)()

    def cpu_seconds(self) -> float:
        # The clock leaves out a running thread's latest slice, so let the server come to rest.
        time.sleep(0.002)
        return time.clock_gettime(self.clock.value)

    def forget_peak(self) -> None:
        (self.folder / "clear_refs").write_text("5")

    def peak_bytes(self) -> int:
        return int(re.findall(r"VmHWM:\s*(\d+)", (self.folder / "status").read_text())[0]) * 1024


@contextlib.contextmanager
def fresh_server() -> Iterator[Server]:
    # With one thread, none spins while it waits for work.
    flags = ["--listen", "127.0.0.1:0", "--metrics", "off", "--threads", "1"]
    options = [("grpc.enable_http_proxy", 0), ("grpc.max_receive_message_length", -1)]
    with (
        tempfile.TemporaryDirectory() as folder,
        ThreadPoolExecutor(1) as reader,
        started(PROGRAMS / "skulkd", *flags, "--store", Path(folder, "skulk.db")) as process,
    ):
        port = json.loads(first_line(process.stderr))["port"]
        # A full pipe would stop it.
        reader.submit(lambda: list(process.stderr or []))
        with grpc.insecure_channel(f"127.0.0.1:{port}", options) as channel:
            yield Server(process.pid, channel)
