"""Runs what is in deploy/ without a Docker engine or a cluster. It takes root: see ./dev deploy."""

import os
import runpy
import shutil
import sys
from pathlib import Path

import pytest

SYSTEM = Path(__file__).resolve().parents[1] / "system"


def pytest_configure():
    if os.geteuid() != 0:
        raise pytest.UsageError("these tests need root, for chroot; run ./dev deploy")
    sys.path.append(str(SYSTEM))
    runpy.run_path(str(SYSTEM / "conftest.py"))  # Puts the Python client together.
    pytest.register_assert_rewrite("containers", "deployment", "servers")


@pytest.fixture(scope="session")
def image(tmp_path_factory):
    """SKULK_IMAGE may name a folder that keeps it from one run to the next."""
    from containers import Image

    kept = os.environ.get("SKULK_IMAGE")
    folder = Path(kept) if kept else tmp_path_factory.mktemp("image")
    yield Image.build(folder)
    if not kept:
        shutil.rmtree(folder / "roots")
