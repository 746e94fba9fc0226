"""How long a tick takes beside a gRPC echo, and how lookahead fares on ticks as games send them."""

import contextlib
import itertools
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from programs import PROGRAMS, first_line, run, skulk, started, verdict
from training import train_on_play

LEVELS = ["thesis/level4_mgs_dock.wkt", "iron-harvest/pol01_smoothed.wkt"]
TARGETS = {"max_shadow": 2, "lookahead": 6}
WORKERS = 2

TRIALS = {
    "plain": "5 ticks a second, next step given",
    "fast": "50 ticks a second",
    "velocity": "velocity for the next step",
    "late": "data 100 ms late",
    "late_with_age": "the same, with its age given",
    "all": "50 a second, velocity and late",
}


def keep_workers_busy(corpus: Path, server: str) -> list[str]:
    level = corpus / LEVELS[0]
    route = level.with_suffix(".route.wkt")
    endless = ["--route", route, "--step", 0.0002, "--reach", 0.015, "--cell", 0.005]
    flags = ["--server", server, "--detach"]
    jobs = [skulk("analyze", level, *endless, *flags)["id"] for _ in range(WORKERS)]
    time.sleep(1)
    return jobs


def time_ticks(corpus: Path, level: Path, strategy: str, server: str, echo: str) -> None:
    level_id = skulk("level", "submit", level, "--server", server)["level"]["id"]
    arguments = [level, level_id, f"STRATEGY_{strategy.upper()}", server, echo]
    with started(PROGRAMS / "tick_bench", *arguments) as bench:
        times = json.loads(first_line(bench.stdout))
        jobs = keep_workers_busy(corpus, server)
        busy = float(bench.communicate("\n")[0])
    for job in jobs:
        if skulk("job", "get", job, "--server", server)["state"] != "JOB_STATE_RUNNING":
            sys.exit("a worker was idle")
        skulk("job", "cancel", job, "--server", server)
    ratio, slowing = times["skulk"] / times["echo"], busy / times["idle_p99"]
    print(
        f"  {level.stem:<17}{strategy:<12}{times['threatened']:3.1f} threatened, "
        f"{times['skulk'] * 1e6:4.0f} us against {times['echo'] * 1e6:4.0f} us, {ratio:4.2f}x, "
        f"target {TARGETS[strategy]}x {verdict(ratio <= TARGETS[strategy])}\n"
        f"  {'':<29}p99 {busy * 1e6:4.0f} us busy against {times['idle_p99'] * 1e6:4.0f} us idle, "
        f"{slowing:4.2f}x, target 3x {verdict(slowing <= 3)}",
        flush=True,
    )


@contextlib.contextmanager
def server_and_echo() -> Iterator[tuple[str, str]]:
    flags = ["--listen", "127.0.0.1:0", "--metrics", "off", "--workers", WORKERS]
    with (
        tempfile.TemporaryDirectory() as folder,
        started(PROGRAMS / "skulkd", *flags, "--store", Path(folder, "skulk.db")) as server,
        started(PROGRAMS / "echo_server") as echo,
    ):
        port = json.loads(first_line(server.stderr))["port"]
        yield f"127.0.0.1:{port}", f"127.0.0.1:{int(first_line(echo.stdout))}"


def measure_ticks(corpus: Path) -> None:
    print("A unary tick for 64 NPCs, against a gRPC echo")
    with server_and_echo() as (server, echo):
        for level in LEVELS:
            for strategy in TARGETS:
                time_ticks(corpus, corpus / level, strategy, server, echo)


def measure_sockets(corpus: Path) -> None:
    print("A tick over WebSocket, against the same on a gRPC stream")
    flags = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--metrics", "off"]
    level = corpus / LEVELS[0]
    with started(PROGRAMS / "skulkd", *flags, "--store", ":memory:") as process:
        ports = json.loads(first_line(process.stderr))
        server = f"127.0.0.1:{ports['port']}"
        level_id = skulk("level", "submit", level, "--server", server)["level"]["id"]
        for strategy, npcs in itertools.product(TARGETS, (1, 8, 64, 512)):
            match = [level, level_id, f"STRATEGY_{strategy.upper()}", npcs]
            done = run(PROGRAMS / "socket_bench", *match, server, ports["http_port"])
            times = json.loads(done.stdout)
            ratio = times["socket"] / times["grpc"]
            print(
                f"  {strategy:<12}{npcs:4} NPCs {times['socket'] * 1e6:5.0f} us against "
                f"{times['grpc'] * 1e6:5.0f} us, {ratio:4.2f}x, target 3x {verdict(ratio <= 3)}",
                flush=True,
            )


def measure_perception(corpus: Path) -> None:
    print("A unary tick for 1,000 pairs of observers and targets, against a gRPC echo")
    with server_and_echo() as (server, echo):
        trained = train_on_play(corpus / LEVELS[0], "regular", 0, "--server", server)
        for level in (corpus / name for name in [*LEVELS, "moving-ai/arena.map"]):
            level_id = skulk("level", "submit", level, "--server", server)["level"]["id"]
            for name, model_id in {"default": "", "3-16-32-64-1": trained["id"]}.items():
                command = PROGRAMS / "perception_bench", level, level_id, server, echo, model_id
                times = json.loads(run(*command).stdout)
                ratio = times["skulk"] / times["echo"]
                print(
                    f"  {level.stem:<17}{name:<13}{times['in_sight']:4.0%} in sight, "
                    f"{times['skulk'] * 1e6:4.0f} us against {times['echo'] * 1e6:4.0f} us, "
                    f"{ratio:4.1f}x, target 20x {verdict(ratio <= 20)}",
                    flush=True,
                )


def measure_trials(corpus: Path) -> None:
    print("Lookahead's mean rescue share on 512 starts of each case, played through ticks")
    folder = corpus.parent / "cases"

    def play(case: Any) -> Any:
        files = folder / case["level"], folder / case["route"]
        flags = [case["flags"][name] for name in ("step", "speed", "cell")]
        return json.loads(run(PROGRAMS / "trial_bench", *files, *flags).stdout)

    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(play, json.loads((folder / "strategies.json").read_text())))
    results = [result for result in results if result["can_be_rescued"] > 0]

    def share(trial: str) -> float:
        return statistics.fmean(
            min(result["trials"][trial]["rescued"] / result["can_be_rescued"], 1)
            for result in results
        )

    for trial, title in TRIALS.items():
        reversals = statistics.fmean(r["trials"][trial]["reversals_a_minute"] for r in results)
        target = f"within 10 points {verdict(share(trial) >= share('plain') - 0.1)}"
        print(
            f"  {title:<36}{len(results)} cases {share(trial):6.1%}, "
            f"{reversals:4.1f} reversals a minute   {target if trial != 'plain' else ''}"
        )
