"""A test that takes `open_match` runs once for each library."""

import collections
import contextlib
import functools

import pytest

from .drivers import DRIVERS, THROUGH_THE_GATEWAY
from .match import Match
from .ticks import LEVEL


@pytest.fixture(params=DRIVERS)
def driver(request):
    return request.param


@pytest.fixture(scope="session")
def command_of(tmp_path_factory):
    return functools.cache(lambda driver: DRIVERS[driver](tmp_path_factory.mktemp(driver)))


@pytest.fixture(scope="session")
def idle_drivers():
    """They are used again, for starting one takes longer than most tests."""
    idle = collections.defaultdict(list)
    yield idle
    with contextlib.ExitStack() as stack:
        for processes in idle.values():
            for process in processes:
                stack.callback(process.exit)


@pytest.fixture
def borrow(command_of, idle_drivers, start_daemon):
    """Gives a driver. It takes `start_daemon` so that matches close before servers stop."""
    with contextlib.ExitStack() as stack:

        def give_back(match, idle):
            match.close()
            idle.append(match)

        def take(driver, in_own_process=False):
            if in_own_process:
                match = Match(command_of(driver))
                stack.callback(match.exit)
                return match
            idle = idle_drivers[driver]
            match = idle.pop() if idle else Match(command_of(driver))
            stack.callback(give_back, match, idle)
            return match

        yield take


@pytest.fixture
def serve(start_daemon):
    return functools.partial(start_daemon, http=True)


@pytest.fixture
def daemon(serve):
    return serve()


@pytest.fixture
def port_of(driver):
    return lambda daemon: daemon.http_port if driver in THROUGH_THE_GATEWAY else daemon.port


@pytest.fixture
def open_match(driver, borrow, port_of):
    def start(daemon, in_own_process=False, **options):
        match = borrow(driver, in_own_process)
        level = {} if "levelId" in options else {"definition": LEVEL}
        address = f"127.0.0.1:{port_of(daemon)}"
        assert match.ask(open={"address": address, **level, **options}) == {}
        return match

    return start
