"""What a replica holds over time and for each match. ./dev soak prints the figures."""

import asyncio
import contextlib
import itertools
import statistics
import time

import grpc
import pytest
from games import Game, play_unary
from harness import EXAMPLES, ROOM, Stream, rectangle, refused, skulk, spec
from results import analyse
from skulk.v1 import level_pb2 as level
from skulk.v1 import match_pb2 as match
from skulk.v1.import_pb2 import InspectFilesRequest
from skulk.v1.import_pb2_grpc import ImportServiceStub

pytestmark = pytest.mark.soak
MEMORY = "process_resident_memory_bytes"
PROCESSOR = "process_cpu_seconds_total"


def mixed_round(replica, turn, folder):
    """Each has a level of its own, so that the cache turns over."""
    game = Game(replica)
    play_unary(replica, game, 10)
    stream = Stream(replica)
    for _ in range(30):
        game.follow(stream.ask(game.request()))
    if turn % 2:
        stream.replies.cancel()
        stream.requests.put(None)
    else:
        stream.close()
    fresh = {**ROOM, "floors": [rectangle(0, 0, 10, 10 + turn / 1e4)]}
    job = analyse(replica, spec(cell=0.05), fresh)
    replica.survival(job)
    replica.views(job.level_id, spec()["scenario"])
    with refused("NOT_FOUND", "level_id"):
        replica.matches.Tick(game.request(level_id=str(turn)))
    server = ["--server", replica.address]
    if turn % 4 == 0:
        skulk("job", "result", job.id, "--image", folder / "map.png", *server)
        manor = {"path": "manor.txt", "content": (EXAMPLES / "manor.txt").read_bytes()}
        ImportServiceStub(replica.channel).InspectFiles(InspectFilesRequest(files=[manor]))
        skulk("tick", EXAMPLES / "warehouse.json", EXAMPLES / "warehouse-seek.json", *server)
    if turn % 2:
        replica.levels.DeleteLevel(level.DeleteLevelRequest(id=job.level_id, force=True))


def test_memory_is_flat_over_ten_minutes(cluster, tmp_path):
    # The cache is small enough to fill early, for its growth would hide a leak.
    replica = cluster.add("--cache-mib", "2", "--keep-days", "0.0005")
    minutes = [[] for _ in range(10)]
    start = time.monotonic()
    for turn in itertools.count():
        minute = int(time.monotonic() - start) // 60
        if minute >= 10:
            break
        mixed_round(replica, turn, tmp_path)
        metrics = replica.metrics()
        cached = sum(size for name, size in metrics.items() if name.startswith("skulk_cache_bytes"))
        minutes[minute].append((metrics[MEMORY], cached))
    used, cached = (
        [statistics.median(each[i] for each in m) / 1e6 for m in minutes] for i in (0, 1)
    )
    print(f"\n{turn} rounds. MB in each minute:", *(f"{each:.0f}" for each in used))
    print("Of those, in the cache:", *(f"{each:.0f}" for each in cached))
    assert statistics.mean(used[7:]) < 1.03 * statistics.mean(used[2:5])


async def hold_matches(replica, count):
    """Returns the memory with that many open, and the processor time of one tick."""
    # Never released, for the library can hang as it shuts down.
    grpc.aio.init_grpc_aio()
    game = Game(replica)
    requests = [game.request().SerializeToString() for _ in range(1 + max(2, 5000 // count))]
    options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
    async with contextlib.AsyncExitStack() as stack:
        streams = []
        for _ in range(count // 50):
            channel = grpc.aio.insecure_channel(replica.address, options)
            await stack.enter_async_context(channel)
            streams += [
                channel.stream_stream("/skulk.v1.MatchService/StreamTicks")() for _ in range(50)
            ]
            for stream in streams[-50:]:
                await stream.write(requests[0])
                await stream.read()
        before = replica.metrics()[PROCESSOR]
        for request in requests[1:]:
            for first in range(0, count, 10):
                for stream in streams[first : first + 10]:
                    await stream.write(request)
                for stream in streams[first : first + 10]:
                    assert len(match.TickResponse.FromString(await stream.read()).moves) == 16
        after = replica.metrics()
    assert after["skulk_tick_streams"] == count
    return after[MEMORY], (after[PROCESSOR] - before) / (count * (len(requests) - 1))


@pytest.mark.parametrize("count", [100, 1000, 10_000])
def test_a_replica_holds_many_matches(start_daemon, count):
    replica = start_daemon("--max-streams", "12000")
    play_unary(replica, Game(replica), 8)
    idle = replica.metrics()[MEMORY]
    used, seconds = asyncio.run(hold_matches(replica, count))
    print(
        f"\n{count} matches: {used / 1e6:.0f} MB, {(used - idle) / count / 1e3:.0f} kB each, "
        f"{seconds * 1e6:.0f} us of processor time a tick"
    )
    assert (used - idle) / count < 1e6
