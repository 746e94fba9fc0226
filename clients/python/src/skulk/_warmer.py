# SPDX-License-Identifier: Apache-2.0
"""Warms a match's level, on connections apart from its ticks."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future

from skulk.v1.match_pb2 import WarmLevelRequest, WarmLevelResponse

from ._backoff import Backoff
from ._calls import Channel
from ._endpoint import Endpoint
from ._errors import Error, error_of, may_pass, on_a_channel_that_may_close
from ._match_level import MatchLevel
from ._stubs import Stubs


class Warmer:
    def __init__(
        self,
        endpoint: Endpoint,
        level: MatchLevel,
        silence_seconds: float,
        report: Callable[[Error], None],
    ) -> None:
        self._endpoint = endpoint
        self._level = level
        self._silence_seconds = silence_seconds
        self._report = report
        self._closed = threading.Event()
        self._channels: set[Channel] = set()

    def warm(self, sample: WarmLevelRequest) -> Future[WarmLevelResponse]:
        future: Future[WarmLevelResponse] = Future()
        # So that only closing the match cancels it.
        future.set_running_or_notify_cancel()
        arguments = sample, future
        threading.Thread(target=self._run, args=arguments, name="skulk-warm", daemon=True).start()
        return future

    def close(self) -> None:
        self._closed.set()
        for channel in self._channels.copy():
            channel.close()

    def _run(self, sample: WarmLevelRequest, future: Future[WarmLevelResponse]) -> None:
        backoff = Backoff()
        while not self._closed.wait(backoff.next()):
            try:
                answer = self._try(sample)
            except Error as error:
                if may_pass(error) or self._level.note_missing(error):
                    continue
                self._report(error)
                future.set_exception(error)
            else:
                future.set_result(answer)
            return
        future.set_exception(error_of("CANCELLED", "the match is closed"))

    def _try(self, sample: WarmLevelRequest) -> WarmLevelResponse:
        with self._dial() as channel, on_a_channel_that_may_close():
            stubs = Stubs(channel)
            self._level.provide(stubs)
            sample.level_id = self._level.id
            # The server finishes a table even if the call gives up, so tries add up.
            return stubs.matches.WarmLevel(sample, self._silence_seconds)

    @contextlib.contextmanager
    def _dial(self) -> Iterator[Channel]:
        channel = self._endpoint.dial()
        self._channels.add(channel)
        # Or else `close` has yet to look, and will find it.
        if self._closed.is_set():
            channel.close()
        try:
            yield channel
        finally:
            self._channels.remove(channel)
            channel.close()
