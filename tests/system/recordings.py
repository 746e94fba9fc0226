"""Games that record their ticks, as a client library does."""

import json
import math

from google.protobuf import json_format
from harness import EXAMPLES, point, skulk_json
from skulk.v1 import level_pb2 as level
from skulk.v1 import match_pb2 as match
from skulk.v1.replay_pb2 import Recording


class Recorder:
    """Sends ticks, and keeps those from the `first`th on."""

    def __init__(self, daemon, level_id, first=0):
        self.daemon = daemon
        self.token = b""
        self.skip = first
        chunks = daemon.levels.DownloadLevel(level.DownloadLevelRequest(id=level_id))
        definition = level.LevelDefinition.FromString(b"".join(c.chunk.data for c in chunks))
        self.recording = Recording(version=1, level_id=level_id, definition=definition)

    def ask(self, request):
        request.level_id, request.token = self.recording.level_id, self.token
        reply = self.daemon.matches.Tick(request)
        self.token = reply.token
        self.skip -= 1
        if self.skip < 0:
            kept = self.recording.ticks.add(request=request, response=reply)
            kept.response.token = b""
            if self.skip < -1:
                kept.request.token = b""
        return reply


def write(path, recording, **options):
    path.write_text(json_format.MessageToJson(recording, indent=None, **options))
    return path


def with_numbers(value, change):
    if isinstance(value, dict):
        return {key: with_numbers(each, change) for key, each in value.items()}
    if isinstance(value, list):
        return [with_numbers(each, change) for each in value]
    return change(value) if isinstance(value, float) else value


def example_text(daemon):
    """Of examples/warehouse-recording.json: a watchman hears a crash, and goes to look."""
    submitted = skulk_json(
        "level", "submit", EXAMPLES / "warehouse.json", "--server", daemon.address
    )
    recorder = Recorder(daemon, submitted["level"]["id"])
    watchman = match.TickObserver(
        id="watchman",
        position=point(9.5, 3),
        heading=90,
        cone={"field_of_view": 90, "range": 12},
        seeker={"speed": 2, "radius": 0.3, "knows_map": True},
    )
    body = {"speed": 3, "radius": 0.3}
    npcs = [
        match.Npc(id="thief", position=point(14, 7.9), reaction_delay=0.5, **body),
        match.Npc(id="runner", position=point(5, 17), goal=point(21.5, 3), **body),
    ]
    for tick in range(16):
        request = match.TickRequest(
            tick=tick,
            time=tick / 4,
            step_seconds=0.25,
            observers=[watchman],
            npcs=npcs,
            targets=[{"id": "thief", "position": npcs[0].position, "radius": 0.3}],
        )
        if tick == 1:
            request.search.evidence.add(position=point(15, 8), radius=2, target_id="thief")
        if tick == 8:
            request.events.add(time=2, key="office_door", on=True)
        reply = recorder.ask(request)
        watchman.heading = round(reply.seekers[0].heading, 1)
        for agent, move in zip([*npcs, watchman], [*reply.moves, *reply.seekers], strict=True):
            agent.position.x, agent.position.y = (
                round(move.position.x, 4),
                round(move.position.y, 4),
            )

    whole = json_format.MessageToDict(recorder.recording)
    ticks = whole.pop("ticks")
    for tick in ticks:
        del tick["request"]["levelId"]

    def line(value):
        tidy = with_numbers(value, lambda x: int(x) if x == math.floor(x) else round(x, 6))
        return json.dumps(tidy, separators=(",", ":"), sort_keys=True)

    return line(whole)[:-1] + ',"ticks":[\n' + ",\n".join(map(line, ticks)) + "\n]}\n"
