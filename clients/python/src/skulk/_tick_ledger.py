# SPDX-License-Identifier: Apache-2.0
"""Which tick waits, which is in flight and which were answered. It does no I/O and no locking."""

import collections
import time
from dataclasses import dataclass

from skulk.v1.match_pb2 import TickRequest, TickResponse
from skulk.v1.replay_pb2 import RecordedTick

# The server's limit, which a long outage would otherwise pass.
_MOST_EVIDENCE = 256


@dataclass
class _Pending:
    request: TickRequest
    # The connections that broke under it, or under a tick whose events it has taken on.
    breaks: int = 0


class TickLedger:
    def __init__(self, match_id: str, kept_ticks: int) -> None:
        self._match_id = match_id
        self._count = 0
        self._waiting: _Pending | None = None
        self._in_flight: _Pending | None = None
        # A refused tick, whose events and evidence the next one takes on.
        self._refused: TickRequest | None = None
        self._token = b""
        # When the tick in flight was taken.
        self.sent_at: float | None = None
        self.newest: tuple[TickRequest, TickResponse] | None = None
        # Serialised RecordedTicks, which the game cannot change by way of an answer.
        self.recent: collections.deque[bytes] = collections.deque(maxlen=kept_ticks)

    def add(self, request: TickRequest) -> None:
        self._count += 1
        request.tick = self._count
        older = self._waiting.request if self._waiting else self._refused
        if older is not None:
            _take_on(older, request)
        self._waiting = _Pending(request, self._waiting.breaks if self._waiting else 0)
        self._refused = None

    def can_send(self) -> bool:
        return self._waiting is not None and self._in_flight is None

    def take(self, level_id: str, is_first_on_stream: bool) -> TickRequest:
        assert self._waiting
        self._in_flight, self._waiting = self._waiting, None
        self.sent_at = time.monotonic()
        request = self._in_flight.request
        request.level_id, request.match_id, request.with_token = level_id, self._match_id, True
        request.token = self._token if is_first_on_stream else b""
        return request

    def accept(self, reply: TickResponse) -> None:
        earlier_token, self._token = self._token, reply.token or self._token
        if reply.closing or not (pending := self._land()):
            return
        reply.ClearField("token")
        recorded = RecordedTick(request=pending.request, response=reply)
        recorded.request.token = earlier_token
        self.recent.append(recorded.SerializeToString())
        self.newest = pending.request, reply

    def retry(self) -> None:
        if not (pending := self._land()):
            return
        if self._waiting:
            _take_on(pending.request, self._waiting.request)
            self._waiting.breaks = pending.breaks
        else:
            self._waiting = pending

    def blame(self) -> int | None:
        """For a broken connection. Returns the tick's number if that was its last chance."""
        if not (pending := self._in_flight):
            return None
        pending.breaks += 1
        if pending.breaks < 2:
            self.retry()
            return None
        self._land()
        return pending.request.tick

    def refuse(self, message: str) -> None:
        """Drops the tick in flight or, if the whole stream was refused, the one that waits."""
        if not (pending := self._land()):
            pending, self._waiting = self._waiting, None
        if not pending:
            return
        if message.startswith("events"):
            pending.request.ClearField("events")
        if message.startswith("search.evidence"):
            pending.request.search.ClearField("evidence")
        if self._waiting:
            _take_on(pending.request, self._waiting.request)
        else:
            self._refused = pending.request

    def _land(self) -> _Pending | None:
        pending, self._in_flight, self.sent_at = self._in_flight, None, None
        return pending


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
