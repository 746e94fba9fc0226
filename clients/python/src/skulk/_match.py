# SPDX-License-Identifier: Apache-2.0
"""One match on one level, for a game loop."""

import atexit
import itertools
import pathlib
import uuid
from concurrent.futures import Future
from dataclasses import dataclass

from google.protobuf import json_format

from skulk.v1.common_pb2 import Point
from skulk.v1.level_pb2 import LevelDefinition
from skulk.v1.match_pb2 import (
    NpcMove,
    TickRequest,
    TickResponse,
    WarmLevelRequest,
    WarmLevelResponse,
)
from skulk.v1.replay_pb2 import RecordedTick, Recording
from skulk.v1.seeker_pb2 import SeekerMove

from ._endpoint import Endpoint, FileName, Tls
from ._errors import Error, error_of, invalid
from ._match_level import MatchLevel
from ._messages import Fields, message_of
from ._tick_ledger import TickLedger
from ._tick_stream import TickStream
from ._warmer import Warmer

_DAY_SECONDS = 86_400


@dataclass(frozen=True)
class Latest:
    answer: TickResponse | None
    # Whether the answer is past its `valid_until`.
    expired: bool
    # The last thing that went wrong, until the next answer.
    error: Error | None
    connected: bool


class Match:
    """Nothing here waits on the network, and any thread may call it.

    `level` is a definition, which is submitted whenever the server lacks it, or a level's id.
    """

    def __init__(
        self,
        address: str | None,
        level: LevelDefinition | Fields | str,
        *,
        token: str | None = None,
        tls: Tls | None = None,
        kept_ticks: int = 300,
        silence_seconds: float = 10,
        match_id: str | None = None,
    ) -> None:
        if kept_ticks < 0:
            raise invalid(f"kept_ticks: got {kept_ticks}; it may not be negative")
        if not 0 < silence_seconds <= _DAY_SECONDS:
            raise invalid(f"silence_seconds: got {silence_seconds}; give over 0, and up to a day")
        endpoint = Endpoint(address, token, tls)
        if not isinstance(level, str):
            level = message_of(LevelDefinition, level)
        self._level = MatchLevel(level, silence_seconds)
        ledger = TickLedger(match_id or uuid.uuid4().hex, kept_ticks, silence_seconds)
        self._stream = TickStream(endpoint, self._level, ledger, silence_seconds)
        self._warmer = Warmer(endpoint, self._level, silence_seconds, self._stream.report)
        atexit.register(self.close)

    def __enter__(self) -> "Match":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Abandons what is unanswered. The last answer and the recent ticks stay."""
        # First, for the stream may be waiting while the warmer submits the level.
        self._warmer.close()
        self._stream.close()
        atexit.unregister(self.close)

    def warm(self, sample: WarmLevelRequest | Fields) -> Future[WarmLevelResponse]:
        """Has the server prepare for such observers and NPCs, so that no tick waits for a table.

        It keeps trying while the server is out of reach. The future may be ignored, for a refusal
        is also the latest error.
        """
        self._require_open()
        return self._warmer.warm(message_of(WarmLevelRequest, sample))

    def send(self, request: TickRequest | Fields) -> int:
        """It is copied, and supersedes one that still waits. Returns the tick's number."""
        self._require_open()
        return self._stream.send(message_of(TickRequest, request))

    def latest(self, time: float) -> Latest:
        """`time` is on the match's clock."""
        stream = self._stream
        with stream.changed:
            answer = stream.ledger.newest[1] if stream.ledger.newest else None
            expired = answer is not None and time > answer.valid_until
            return Latest(answer, expired, stream.error, stream.is_connected)

    def position(self, id: str, time: float) -> tuple[float, float] | None:
        """Where the newest answer puts an NPC or a seeker, or None if it has no move."""
        if not (newest := self._stream.ledger.newest):
            return None
        request, answer = newest
        time = min(time, answer.valid_until)
        for npc, move in zip(request.npcs, answer.moves, strict=False):
            if move.id == id and move.HasField("position"):
                return _follow(move, npc.position, request.time, time)
        seekers = (each for each in request.observers if each.HasField("seeker"))
        for seeker, step in zip(seekers, answer.seekers, strict=False):
            if step.observer_id == id and step.HasField("position"):
                return _follow(step, seeker.position, request.time, time)
        return None

    def save(self, file: FileName) -> None:
        """Writes the recent ticks, for `skulk replay`."""
        with self._stream.changed:
            recent = list(self._stream.ledger.recent)
        ticks = [RecordedTick.FromString(tick) for tick in recent]
        for tick in ticks[1:]:
            tick.request.ClearField("token")
        recording = Recording(
            version=1, level_id=self._level.id, definition=self._level.definition, ticks=ticks
        )
        pathlib.Path(file).write_text(json_format.MessageToJson(recording, indent=None) + "\n")

    def _require_open(self) -> None:
        if self._stream.is_closed:
            raise error_of("FAILED_PRECONDITION", "the match is closed")


def _follow(
    move: NpcMove | SeekerMove, origin: Point, start: float, time: float
) -> tuple[float, float]:
    stops = [(start, move.nudged_to if move.HasField("nudged_to") else origin)]
    stops += [(waypoint.time, waypoint.position) for waypoint in move.waypoints]
    for (leaves, here), (arrives, there) in itertools.pairwise(stops):
        if time < arrives:
            share = 0 if time <= leaves else (time - leaves) / (arrives - leaves)
            return here.x + share * (there.x - here.x), here.y + share * (there.y - here.y)
    return stops[-1][1].x, stops[-1][1].y
