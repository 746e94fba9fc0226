# SPDX-License-Identifier: Apache-2.0
"""The threads that keep a match's ticks flowing, one connection after another."""

import re
import threading
import time
from collections.abc import Iterator

from skulk.v1.match_pb2 import TickRequest, TickResponse

from ._backoff import Backoff
from ._calls import Channel, Replies
from ._endpoint import Endpoint, reach
from ._errors import Error, error_of, may_pass, on_a_channel_that_may_close
from ._match_level import MatchLevel
from ._stubs import Stubs
from ._tick_ledger import TickLedger

# How gRPC reports a connection that broke. The server's own UNAVAILABLE is told by its wording.
_BROKEN = ("UNAVAILABLE", "UNKNOWN", "INTERNAL", "CANCELLED", "DEADLINE_EXCEEDED")
_SHED = "the stream has reached its age"
_ORDERLY = re.compile(f"(^|: )(the server is stopping|{_SHED}|store: )")
# A connection that lasts so long ends the back-off, even if it carried no tick.
_STEADY_SECONDS = 5


class _Connection:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.stubs = Stubs(channel)
        self.ended = threading.Event()
        self.is_streaming = False
        self.was_told_of_closing = False
        self.fell_silent = False


class TickStream:
    """`changed` guards the ledger and the public attributes. It is never held over the network."""

    def __init__(
        self, endpoint: Endpoint, level: MatchLevel, ledger: TickLedger, silence_seconds: float
    ) -> None:
        self.changed = threading.Condition()
        self.ledger = ledger
        self.error: Error | None = None
        self.is_closed = False
        self._endpoint = endpoint
        self._level = level
        self._silence_seconds = silence_seconds
        self._connection: _Connection | None = None
        self._is_wanted = True
        self._backoff = Backoff()
        self._thread = threading.Thread(target=self._run, name="skulk-match", daemon=True)
        self._thread.start()

    @property
    def is_connected(self) -> bool:
        return self._connection is not None and self._connection.is_streaming

    def send(self, request: TickRequest) -> int:
        with self.changed:
            self.changed.notify_all()
            return self.ledger.add(request)

    def report(self, error: Error) -> None:
        with self.changed:
            self.error = error

    def close(self) -> None:
        with self.changed:
            self.is_closed = True
            connection = self._connection
            self.changed.notify_all()
        if connection:
            connection.channel.close()
        self._thread.join()

    def _run(self) -> None:
        while connection := self._dial():
            start = time.monotonic()
            ending = error_of("UNAVAILABLE", "the server ended the stream")
            try:
                with on_a_channel_that_may_close():
                    self._reach(connection)
                    self._level.provide(connection.stubs)
                    self._stream(connection)
            except Error as error:
                ending = error
            with self.changed:
                if not self.is_closed:
                    self._settle(connection, ending)
                self._connection = None
                connection.ended.set()
                self.changed.notify_all()
            connection.channel.close()
            if connection.is_streaming and time.monotonic() - start > _STEADY_SECONDS:
                self._backoff.reset()

    def _dial(self) -> _Connection | None:
        """A new channel each time: a silent one is not used again, and a shed one may move."""
        with self.changed:
            self.changed.wait_for(lambda: self.is_closed, self._backoff.next())
        connection = _Connection(self._endpoint.dial())
        with self.changed:
            self.changed.wait_for(
                lambda: self.is_closed or self._is_wanted or self.ledger.can_send()
            )
            if not self.is_closed:
                self._connection, self._is_wanted = connection, True
                return connection
        connection.channel.close()
        return None

    def _reach(self, connection: _Connection) -> None:
        """Before any tick is sent, so that none is blamed for a server that is not there."""
        try:
            reach(connection.channel, self._silence_seconds)
        except Error as error:
            if error.code in _BROKEN:
                address = self._endpoint.address
                raise error_of("UNAVAILABLE", f"cannot reach {address}: {error}") from None

    def _stream(self, connection: _Connection) -> None:
        with self.changed:
            connection.is_streaming = True
        replies = connection.stubs.matches.StreamTicks(self._requests(connection))
        threading.Thread(target=self._watch, args=[connection, replies], daemon=True).start()
        for reply in replies:
            with self.changed:
                self.ledger.accept(reply)
                if reply.closing:
                    connection.was_told_of_closing = True
                else:
                    self.error = None
                    self._backoff.reset()
                self.changed.notify_all()

    def _requests(self, connection: _Connection) -> Iterator[TickRequest]:
        """Runs on a thread of gRPC's."""
        is_first = True
        while True:
            with self.changed:
                self.changed.wait_for(
                    lambda: (
                        connection.ended.is_set()
                        or (self.ledger.can_send() and not connection.was_told_of_closing)
                    )
                )
                if connection.ended.is_set():
                    return
                request = self.ledger.take(self._level.id, is_first)
                # The ledger may change its own while gRPC serialises this.
                request = TickRequest.FromString(request.SerializeToString())
            yield request
            is_first = False

    def _watch(self, connection: _Connection, replies: Replies[TickResponse]) -> None:
        remaining = self._silence_seconds
        while not connection.ended.wait(remaining):
            remaining = min(self.ledger.deadline - time.monotonic(), self._silence_seconds)
            if remaining <= 0:
                connection.fell_silent = True
                replies.cancel()
                return

    def _settle(self, connection: _Connection, error: Error) -> None:
        """Decides what becomes of the tick in flight, and what the game is told."""
        is_orderly = connection.was_told_of_closing or (
            error.code == "UNAVAILABLE" and _ORDERLY.search(error.message)
        )
        if connection.fell_silent:
            seconds = self.ledger.allowed_seconds
            error = error_of("UNAVAILABLE", f"the server was silent for {seconds:g} s")
        if error.code in _BROKEN and not is_orderly:
            self.error = self.ledger.blame(error, connection.fell_silent)
        elif error.message.startswith(_SHED) or self._level.note_missing(error):
            self.ledger.retry()
        elif may_pass(error):
            self.error = error
            self.ledger.retry()
        else:
            self.error = error
            self.ledger.refuse(error.message)
            # Connecting again is of no use until there is something new to send.
            self._is_wanted = False
