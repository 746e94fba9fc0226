"""Puts the Python client together, and starts servers."""

import atexit
import runpy
import shutil
import signal
import sys
import tempfile
from pathlib import Path

import pytest
from postgres import running_postgres


def assemble_python_client():
    """The tests' package has links to the client's sources, and the storage protos too."""
    root = Path(__file__).resolve().parents[2]
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    generate = runpy.run_path(str(root / "clients/python/generate_api.py"))["generate"]
    generate(root / "proto", folder, "**/*.proto", with_types=False)
    for source in (root / "clients/python/src/skulk").glob("*.py"):
        (folder / "skulk" / source.name).symlink_to(source)
    sys.path.insert(0, str(folder))


# Not in a hook, for the conftest.py in libraries/ may be imported before any.
assemble_python_client()
pytest.register_assert_rewrite("harness", "libraries")


@pytest.fixture
def start_daemon(tmp_path):
    from harness import Daemon

    started = []

    def start(*flags, folder=tmp_path, **options):
        daemon = Daemon(folder, *flags, **options)
        started.append(daemon)
        return daemon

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


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture
def cluster(postgres, start_daemon, tmp_path):
    """Replicas that share a new database."""

    class Cluster:
        url = postgres.new_database()

        def add(self, *flags):
            return start_daemon(*flags, folder=Path(tempfile.mkdtemp(dir=tmp_path)), store=self.url)

    return Cluster()
