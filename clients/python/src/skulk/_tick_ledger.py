# SPDX-License-Identifier: Apache-2.0
"""Which tick waits, which is in flight and which were answered. It does no I/O and no locking."""

import collections
import math
import time

from skulk.v1.match_pb2 import TickRequest, TickResponse
from skulk.v1.replay_pb2 import RecordedTick

from ._errors import Error, error_of

# The server's limit, which a long outage would otherwise pass.
_MOST_EVIDENCE = 256
_MOST_BREAKS = 2
_MOST_SILENCES = 3


class TickLedger:
    def __init__(self, match_id: str, kept_ticks: int, silence_seconds: float) -> None:
        self._match_id = match_id
        self._silence_seconds = silence_seconds
        self._count = 0
        self._waiting: TickRequest | None = None
        self._in_flight: TickRequest | None = None
        # A refused tick, whose events and evidence the next one takes on.
        self._refused: TickRequest | None = None
        # What befell the unanswered tick, and those that it has superseded.
        self._breaks = self._silences = 0
        self._token = b""
        # When the tick in flight will have gone unanswered for too long.
        self.deadline = math.inf
        self.newest: tuple[TickRequest, TickResponse] | None = None
        # Serialised RecordedTicks, which the game cannot change by way of an answer.
        self.recent: collections.deque[bytes] = collections.deque(maxlen=kept_ticks)

    @property
    def allowed_seconds(self) -> float:
        """Twice as long after each silence, for the server may be making the tick's tables."""
        return math.ldexp(self._silence_seconds, self._silences)

    def add(self, request: TickRequest) -> int:
        self._count += 1
        request.tick = self._count
        if older := self._waiting or self._refused:
            _take_on(older, request)
        self._waiting, self._refused = request, None
        return self._count

    def can_send(self) -> bool:
        return self._waiting is not None and self._in_flight is None

    def take(self, level_id: str, is_first_on_stream: bool) -> TickRequest:
        assert self._waiting
        request = self._in_flight = self._waiting
        self._waiting, self.deadline = None, time.monotonic() + self.allowed_seconds
        request.level_id, request.match_id, request.with_token = level_id, self._match_id, True
        request.token = self._token if is_first_on_stream else b""
        return request

    def accept(self, reply: TickResponse) -> None:
        earlier_token, self._token = self._token, reply.token or self._token
        if reply.closing or not (request := self._land()):
            return
        reply.ClearField("token")
        recorded = RecordedTick(request=request, response=reply)
        recorded.request.token = earlier_token
        self.recent.append(recorded.SerializeToString())
        self.newest = request, reply

    def retry(self) -> None:
        """The tick in flight, if any, is to be sent again."""
        if self._in_flight and self._waiting:
            _take_on(self._in_flight, self._waiting)
        self._waiting = self._waiting or self._in_flight
        self._in_flight, self.deadline = None, math.inf

    def blame(self, cause: Error, is_silence: bool) -> Error:
        """For a lost connection, which the tick in flight may have caused. Gives what to report."""
        if not (request := self._in_flight):
            return cause
        self._silences += is_silence
        self._breaks += not is_silence
        if self._breaks < _MOST_BREAKS and self._silences < _MOST_SILENCES:
            self.retry()
            return cause
        self._land()
        charge = "went unanswered three times" if is_silence else "ended two connections"
        return error_of(cause.code, f"tick {request.tick} {charge}, and is dropped: {cause}")

    def refuse(self, message: str) -> None:
        """Drops the tick in flight or, if the whole stream was refused, the one that waits."""
        if not (dropped := self._land()):
            dropped, self._waiting = self._waiting, None
        if not dropped:
            return
        if message.startswith("events"):
            dropped.ClearField("events")
        if message.startswith("search.evidence"):
            dropped.search.ClearField("evidence")
        if self._waiting:
            _take_on(dropped, self._waiting)
        else:
            self._refused = dropped

    def _land(self) -> TickRequest | None:
        landed, self._in_flight, self.deadline = self._in_flight, None, math.inf
        self._breaks = self._silences = 0
        return landed


def _take_on(older: TickRequest, newer: TickRequest) -> None:
    """It uses up `older`."""
    if older.events:
        _take_on_events(older, newer)
    if older.search.evidence:
        _take_on_evidence(older, newer)
    if older.search.with_maps:
        newer.search.with_maps = True


def _take_on_events(older: TickRequest, newer: TickRequest) -> None:
    """Of a switch's events up to the tick's time, only the last has any effect."""
    older.events.extend(newer.events)
    events = list(older.events)
    past = sorted((each for each in events if each.time <= newer.time), key=lambda each: each.time)
    last = {each.key: each for each in past}
    del newer.events[:]
    newer.events.extend(e for e in events if not e.time <= newer.time or last[e.key] is e)


def _take_on_evidence(older: TickRequest, newer: TickRequest) -> None:
    kept = older.search.evidence
    # The server would refuse evidence of a target who has since left the match.
    if left := {target.id for target in older.targets} - {target.id for target in newer.targets}:
        for i in reversed(range(len(kept))):
            if kept[i].target_id in left:
                del kept[i]
    del kept[: max(0, len(kept) + len(newer.search.evidence) - _MOST_EVIDENCE)]
    kept.extend(newer.search.evidence)
    del newer.search.evidence[:]
    newer.search.evidence.extend(kept)
