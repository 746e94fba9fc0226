"""Generates the Python stubs from the protos, and starts servers."""

import atexit
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest


def pytest_configure():
    protos = Path(__file__).resolve().parents[2] / "proto"
    stubs = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, stubs)
    plugin = f"--plugin=protoc-gen-grpc={shutil.which('grpc_python_plugin')}"
    outputs = [f"--python_out={stubs}", f"--grpc_out={stubs}"]
    subprocess.run(
        ["protoc", f"-I{protos}", plugin, *outputs, *protos.rglob("*.proto")], check=True
    )
    sys.path.insert(0, stubs)
    pytest.register_assert_rewrite("harness")


@pytest.fixture
def start_daemon(tmp_path):
    from harness import Daemon

    started = []

    def start(*flags):
        started.append(Daemon(tmp_path, *flags))
        return started[-1]

    yield start
    for daemon in started:
        assert daemon.stop() in (0, -signal.SIGKILL), daemon.log.read_text()


@pytest.fixture
def daemon(start_daemon):
    return start_daemon()


@pytest.fixture(scope="module")
def shared_daemon(tmp_path_factory):
    """For tests that leave nothing behind."""
    from harness import Daemon

    daemon = Daemon(tmp_path_factory.mktemp("daemon"))
    yield daemon
    assert daemon.stop() == 0, daemon.log.read_text()
