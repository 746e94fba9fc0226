# SPDX-License-Identifier: Apache-2.0
"""The threads that keep a match's ticks flowing, one connection after another."""

import contextlib
import re
import threading
import time
from collections.abc import Iterator

from skulk.v1.level_pb2 import LevelDefinition, SubmitLevelRequest
from skulk.v1.match_pb2 import TickRequest, TickResponse, WarmLevelRequest

from ._backoff import Backoff
from ._calls import Channel, Replies
from ._chunks import upload_level
from ._endpoint import Endpoint, reach
from ._errors import Error, error_of, may_pass, translated
from ._stubs import Stubs
from ._tick_ledger import TickLedger

# How gRPC reports a connection that broke. The server's own UNAVAILABLE is told by its wording.
_BROKEN = ("UNAVAILABLE", "UNKNOWN", "INTERNAL", "CANCELLED", "DEADLINE_EXCEEDED")
_ORDERLY = re.compile("(^|: )(the server is stopping|the stream has reached its age|store: )")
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
        self, endpoint: Endpoint, level: LevelDefinition | str, ledger: TickLedger, silence: float
    ) -> None:
        self.changed = threading.Condition()
        self.ledger = ledger
        self.level_id = level if isinstance(level, str) else ""
        self.definition = None if isinstance(level, str) else level
        self.error: Error | None = None
        self.is_closed = False
        self._endpoint = endpoint
        self._silence_seconds = self._submit_seconds = silence
        self._lacks_level = self.definition is not None
        self._connection: _Connection | None = None
        self._is_wanted = True
        self._backoff = Backoff()
        self._thread = threading.Thread(target=self._run, name="skulk-match", daemon=True)
        self._thread.start()

    @property
    def is_connected(self) -> bool:
        return self._connection is not None and self._connection.is_streaming

    def send(self, request: TickRequest) -> None:
        with self.changed:
            self.ledger.add(request)
            self.changed.notify_all()

    def warm(self, request: WarmLevelRequest) -> None:
        with self.changed:
            self._is_wanted = True
            self.changed.notify_all()
        threading.Thread(target=self._warm, args=[request], name="skulk-warm", daemon=True).start()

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
                with _on_a_channel_that_may_close():
                    self._reach(connection)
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
        self._pause(self._backoff)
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
        if self._lacks_level:
            # A large level may take longer than any tick.
            self._submit_seconds, seconds = 2 * self._submit_seconds, self._submit_seconds
            level_id = self._submit(connection, min(seconds, 3600))
            with self.changed:
                self.level_id, self._lacks_level = level_id, False
            self._submit_seconds = seconds

    def _submit(self, connection: _Connection, timeout: float | None = None) -> str:
        request = SubmitLevelRequest(definition=self.definition)
        return upload_level(connection.stubs, request, timeout).level.id

    def _stream(self, connection: _Connection) -> None:
        with self.changed:
            connection.is_streaming = True
            self.changed.notify_all()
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
                request = self.ledger.take(self.level_id, is_first)
                # The ledger may change its own while gRPC serialises this.
                request = TickRequest.FromString(request.SerializeToString())
            yield request
            is_first = False

    def _watch(self, connection: _Connection, replies: Replies[TickResponse]) -> None:
        remaining = self._silence_seconds
        while not connection.ended.wait(remaining):
            sent_at = self.ledger.sent_at
            remaining = self._silence_seconds - (time.monotonic() - sent_at if sent_at else 0)
            if remaining <= 0:
                connection.fell_silent = True
                replies.cancel()
                return

    def _settle(self, connection: _Connection, error: Error) -> None:
        """Decides what becomes of the tick in flight, and what the game is told."""
        if connection.fell_silent:
            seconds = self._silence_seconds
            self.error = error_of("UNAVAILABLE", f"the server was silent for {seconds:g} s")
            # It is not to blame, for the server may be making its tables.
            self.ledger.retry()
        elif self._asks_for_level(error):
            self._lacks_level = True
            self.ledger.retry()
        elif error.code == "UNAVAILABLE" and (
            connection.was_told_of_closing or _ORDERLY.search(error.message)
        ):
            self.ledger.retry()
            if "its age" not in error.message:
                self.error = error
        elif error.code in _BROKEN and not connection.was_told_of_closing:
            self.error = error
            if tick := self.ledger.blame():
                cause = f"tick {tick} ended two connections, and is dropped: {error}"
                self.error = error_of(error.code, cause)
        elif may_pass(error):
            self.error = error
            self.ledger.retry()
        else:
            self.error = error
            self.ledger.refuse(error.message)
            # Connecting again is of no use until there is something new to send.
            self._is_wanted = False

    def _asks_for_level(self, error: Error) -> bool:
        is_missing = error.code == "NOT_FOUND" and error.message.startswith("level_id:")
        return is_missing and self.definition is not None

    def _warm(self, request: WarmLevelRequest) -> None:
        backoff, lacks_level = Backoff(), False
        while True:
            with self.changed:
                self.changed.wait_for(lambda: self.is_closed or self.is_connected)
                connection, request.level_id = self._connection, self.level_id
                if self.is_closed or not connection:
                    return
            try:
                with _on_a_channel_that_may_close():
                    if lacks_level:
                        self._submit(connection)
                    connection.stubs.matches.WarmLevel(request)
                return
            except Error as error:
                lacks_level = self._asks_for_level(error)
                if not (
                    lacks_level or may_pass(error) or connection.ended.is_set() or self.is_closed
                ):
                    with self.changed:
                        self.error = error
                    return
            self._pause(backoff)

    def _pause(self, backoff: Backoff) -> None:
        with self.changed:
            self.changed.wait_for(lambda: self.is_closed, backoff.next())


@contextlib.contextmanager
def _on_a_channel_that_may_close() -> Iterator[None]:
    try:
        with translated():
            yield
    except Error:
        raise
    # grpcio's way of saying that it has, or that the call was cancelled.
    except ValueError as error:
        raise error_of("CANCELLED", str(error)) from None
