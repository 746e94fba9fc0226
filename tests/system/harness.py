"""Real skulkd and skulk processes, and Python's gRPC client with its default limits."""

import contextlib
import functools
import json
import os
import queue
import signal
import subprocess
import time
import urllib.request
from pathlib import Path

import grpc
import pytest
from ports import port_for
from skulk.v1 import analysis_pb2 as analysis
from skulk.v1 import analysis_pb2_grpc, level_pb2_grpc, match_pb2_grpc, visibility_pb2_grpc
from skulk.v1 import level_pb2 as level
from skulk.v1.common_pb2 import Polyline
from skulk.v1.perception_pb2_grpc import PerceptionServiceStub
from skulk.v1.visibility_pb2 import StreamViewsRequest

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(os.environ.get("SKULK_PROGRAMS", ROOT / "build" / "bin"))
# Such a server is slow, and holds on to freed memory, so that its size says nothing.
IS_SANITIZED = PROGRAMS.parent.name == "build-sanitize"
EXAMPLES = ROOT / "examples"
ENVIRONMENT = {k: v for k, v in os.environ.items() if not k.startswith(("SKULK_", "SKULKD_"))}


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)
    return value


@contextlib.contextmanager
def refused(code, text):
    with pytest.raises(grpc.RpcError) as caught:
        yield
    assert caught.value.code().name == code, caught.value.details()
    assert text in caught.value.details()


def run(program, *arguments, status=0, **options):
    """With a status of None, any will do."""
    command = [PROGRAMS / program, *map(str, arguments)]
    options.setdefault("env", ENVIRONMENT)
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert status in (None, done.returncode), done.stderr
    return done


skulk = functools.partial(run, "skulk")
skulkd = functools.partial(run, "skulkd")


def skulk_json(*arguments):
    return json.loads(skulk(*arguments, "--json").stdout)


def scrape(port):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"http://127.0.0.1:{port}/metrics") as reply:
        lines = reply.read().decode().splitlines()
    samples = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
    return {name: float(value) for name, value in samples}


def point(x, y):
    return {"x": x, "y": y}


def line(*pairs):
    return {"points": [point(*pair) for pair in pairs]}


def rectangle(left, bottom, right, top):
    return {"outline": line((left, bottom), (right, bottom), (right, top), (left, top))}


ROOM = {
    "floors": [rectangle(0, 0, 10, 10)],
    "barriers": [
        {"polygon": rectangle(4, 4, 6, 6)},
        {"line": line((5, 6), (5, 10)), "switch_key": "door", "starts_off": True},
    ],
    "routes": {"round": Polyline(**line((1, 1), (9, 1), (9, 9)))},
}


def spec(cell=0.25, speed=2.5, **changes):
    """The hider covers three cells a step."""
    patrols = [{"route_name": "round", "speed": speed}]
    return {
        "scenario": {"patrols": patrols},
        "hider": {"speed": 15 * cell},
        "cell_size": cell,
        **changes,
    }


# It takes minutes, so a test can do as it likes while it runs.
ENDLESS = spec(cell=0.005, speed=0.0002)


class Bearing:
    """A channel whose calls all bear a token."""

    def __init__(self, channel, token):
        self.channel = channel
        self.metadata = [("authorization", f"Bearer {token}")]

    def __getattr__(self, kind):
        def method(*arguments, **options):
            call = getattr(self.channel, kind)(*arguments, **options)
            return functools.partial(call, metadata=self.metadata)

        return method


class Daemon:
    def __init__(self, folder, *flags, store=None, environment=None, http=False):
        self.store = store or folder / "skulk.db"
        self.environment = {**ENVIRONMENT, **(environment or {})}
        self.log = folder / "skulkd.log"
        self.flags = flags
        self.port = port_for(self)
        self.http_port = port_for(self) if http else None
        self.start()

    def start(self):
        """On the same ports each time."""
        addresses = ["--listen", f"127.0.0.1:{self.port}", "--metrics", "127.0.0.1:0"]
        if self.http_port is not None:
            addresses += ["--http", f"127.0.0.1:{self.http_port}"]
        with self.log.open("w") as log:
            command = [PROGRAMS / "skulkd", *addresses, "--store", self.store, *self.flags]
            self.process = subprocess.Popen(command, stderr=log, env=self.environment)
        listening = wait_for(lambda: self.events("listening") or self.events("start_failed"))[0]
        assert listening["event"] == "listening", listening
        self.port, self.metrics_port = listening["port"], listening["metrics_port"]
        self.address = f"127.0.0.1:{self.port}"
        if self.http_port is not None:
            self.http_port = listening["http_port"]
            self.url = f"http://127.0.0.1:{self.http_port}"
        self.connect()

    def dial(self, credentials=None):
        """A connection of its own."""
        options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
        if credentials:
            return grpc.secure_channel(self.address, credentials, options)
        return grpc.insecure_channel(self.address, options)

    def connect(self, token=None, credentials=None):
        self.channel = self.dial(credentials)
        channel = Bearing(self.channel, token) if token else self.channel
        self.levels = level_pb2_grpc.LevelServiceStub(channel)
        self.visibility = visibility_pb2_grpc.VisibilityServiceStub(channel)
        self.perception = PerceptionServiceStub(channel)
        self.matches = match_pb2_grpc.MatchServiceStub(channel)
        self.analyses = analysis_pb2_grpc.AnalysisServiceStub(channel)

    def stop(self, how=signal.SIGTERM):
        self.channel.close()
        self.process.send_signal(how)
        return self.process.wait(30)

    def freeze(self):
        """The signal may go to a thread that waits for the processor, while the rest run on."""
        self.process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, self.process.pid, os.WSTOPPED | os.WNOWAIT)

    @contextlib.contextmanager
    def frozen(self):
        self.freeze()
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def restart(self, how):
        self.stop(how)
        self.start()

    def events(self, name):
        whole_lines = self.log.read_text().split("\n")[:-1]
        return [event for event in map(json.loads, whole_lines) if event["event"] == name]

    def metrics(self):
        return scrape(self.metrics_port)

    def submit(self, definition=ROOM, **fields):
        return self.levels.SubmitLevel(level.SubmitLevelRequest(definition=definition, **fields))

    def views(self, level_id, scenario):
        request = StreamViewsRequest(level_id=level_id, scenario=scenario)
        return [reply.view for reply in self.visibility.StreamViews(request)]

    def create(self, spec, level_id=None, **fields):
        level_id = level_id or self.submit().level.id
        request = analysis.CreateAnalysisRequest(level_id=level_id, spec=spec, **fields)
        return self.analyses.CreateAnalysis(request).analysis

    def get(self, job):
        return self.analyses.GetAnalysis(analysis.GetAnalysisRequest(id=job.id)).analysis

    def jobs(self, **fields):
        return self.analyses.ListAnalyses(analysis.ListAnalysesRequest(**fields)).analyses

    def watch(self, job):
        replies = self.analyses.WatchAnalysis(analysis.WatchAnalysisRequest(id=job.id), timeout=600)
        return (reply.analysis for reply in replies)

    def finish(self, job):
        return list(self.watch(job))[-1]

    def await_running(self, job):
        wait_for(lambda: self.get(job).state == analysis.JOB_STATE_RUNNING)

    def curves(self, job):
        curves = {}
        for reply in self.analyses.ReadResult(analysis.ReadResultRequest(id=job.id)):
            for outcome in reply.result.outcomes:
                curves.setdefault(outcome.strategy, []).extend(outcome.survivors)
        return curves

    def survival(self, job, **fields):
        plane = []
        for reply in self.analyses.ReadSurvival(analysis.ReadSurvivalRequest(id=job.id, **fields)):
            assert reply.first_index == len(plane)
            plane.extend(reply.survival)
        return plane

    def path(self, job, start, **fields):
        request = analysis.ReadPathRequest(id=job.id, start=point(*start), **fields)
        return [
            waypoint for reply in self.analyses.ReadPath(request) for waypoint in reply.waypoints
        ]


class Stream:
    def __init__(self, daemon):
        self.requests = queue.SimpleQueue()
        seconds = 300 if IS_SANITIZED else 60
        self.replies = daemon.matches.StreamTicks(iter(self.requests.get, None), timeout=seconds)

    def ask(self, request):
        self.requests.put(request)
        return next(self.replies)

    def close(self):
        self.requests.put(None)
        return list(self.replies)
