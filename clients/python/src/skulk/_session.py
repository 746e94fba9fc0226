# SPDX-License-Identifier: Apache-2.0
"""A client's calls, which outlast a server's restart."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Protocol, TypeVar

from ._backoff import Backoff
from ._calls import Channel, Replies, UnaryStream, UnaryUnary
from ._endpoint import Endpoint, reach
from ._errors import Error, error_of, may_pass, translated
from ._stubs import Stubs

# A server that was never reached is hardly waited for, as the address may be wrong.
_FIRST_CONTACT_SECONDS = 1.5


class Paged(Protocol):
    page_token: str


class Page(Protocol):
    next_page_token: str


T = TypeVar("T")
Request = TypeVar("Request")
PagedRequest = TypeVar("PagedRequest", bound=Paged)
PageReply = TypeVar("PageReply", bound=Page)


class Patience:
    """Runs out once failures have lasted so long."""

    def __init__(self, channel: Channel, seconds: float) -> None:
        self._channel = channel
        self._seconds = seconds
        self._deadline: float | None = None
        self._backoff = Backoff()

    def bear(self, error: Error) -> None:
        """Waits a little, or raises the error."""
        now = time.monotonic()
        self._deadline = self._deadline or now + self._seconds
        if not may_pass(error) or now >= self._deadline:
            raise error from None
        time.sleep(min(self._backoff.next(), self._deadline - now))
        # grpcio hardly works on a connection unless a call is waiting for it.
        with contextlib.suppress(Error):
            reach(self._channel, min(self._deadline - now, 1), wait_for_ready=True)

    def renew(self) -> None:
        self._deadline = None
        self._backoff.reset()


class Session:
    def __init__(self, endpoint: Endpoint, patience_seconds: float) -> None:
        self.address = endpoint.address
        self.channel = endpoint.dial()
        self.stubs = Stubs(self.channel)
        self.patience_seconds = patience_seconds
        self._was_reached = False

    def persist(self, attempt: Callable[[], T]) -> T:
        patience = Patience(self.channel, self.patience_seconds)
        at_first = Patience(self.channel, min(self.patience_seconds, _FIRST_CONTACT_SECONDS))
        while True:
            try:
                with translated():
                    result = attempt()
            except Error as error:
                self._was_reached |= error.code != "UNAVAILABLE"
                if self._was_reached:
                    patience.bear(error)
                else:
                    at_first.bear(error_of(error.code, f"cannot reach {self.address}: {error}"))
            else:
                self._was_reached = True
                return result

    def call(self, method: UnaryUnary[Request, T], request: Request) -> T:
        return self.persist(lambda: method(request))

    def read(self, method: UnaryStream[Request, T], request: Request) -> list[T]:
        return self.persist(lambda: list(each_of(method(request))))

    def pages(
        self, method: UnaryUnary[PagedRequest, PageReply], request: PagedRequest
    ) -> Iterator[PageReply]:
        while True:
            yield (page := self.call(method, request))
            request.page_token = page.next_page_token
            if not request.page_token:
                return


def each_of(replies: Replies[T]) -> Iterator[T]:
    """Stops the server's work if the caller leaves early, as with Ctrl-C."""
    try:
        with translated():
            yield from replies
    finally:
        replies.cancel()
