"""Tests of what ./dev package leaves in build/dist. Nothing is installed on this machine."""

import pytest

pytest.register_assert_rewrite("outside")


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    from outside import PACKAGES, deb, run

    folder = tmp_path_factory.mktemp("unpacked")
    for package in PACKAGES:
        run("dpkg-deb", "--extract", deb(package), folder)
    return folder


@pytest.fixture
def debian(unpacked, tmp_path):
    """A machine with both packages."""
    from outside import Machine

    return Machine(tmp_path, unpacked)


@pytest.fixture
def bare(tmp_path):
    """A machine with neither."""
    from outside import Machine

    return Machine(tmp_path)
