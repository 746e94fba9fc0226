"""Every job and query at ten times its usual size. It fails if one grows faster than its work."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace

import workloads as w
from metered_server import Server, fresh_server
from programs import verdict

# For sorting and searching, for data that outgrows a cache, and for a busy machine.
ALLOWANCE = 2
# Less than these cannot be told from nothing.
LEAST_SECONDS = 2e-4
LEAST_BYTES = 4e6
# A quicker action is repeated.
SECONDS_OF_SAMPLE = 0.05

USUAL = w.Size()
SMALL = replace(USUAL, pillars=16, cells=100, steps=40)
MATCH = replace(USUAL, observers=24, crates=3)
HUNT = replace(USUAL, npcs=0, seekers=4, targets=4)
EPISODES = replace(SMALL, seekers=1, steps=20, items=2)
PLAY = replace(USUAL, items=50)
LISTS = replace(USUAL, items=50)
FEW = replace(USUAL, cells=4, steps=5)
GRID = "pillars corners cells steps observers"
NOTHING = {"labels": {"absent": "label"}}
WITH_CROWD = w.analysis_with(crowds=["CROWD_RULE_FORWARD"])
WITH_FINDINGS = w.asked(spots={}, never_seen={}, ambushes={"distance": 3})

# A workload, its usual size, and the fields of that to multiply by ten, one at a time. The work
# then grows tenfold too, unless a factor follows the field.
CASES: dict[str, tuple[w.Workload, w.Size, str]] = {
    "submit": (w.submission, replace(USUAL, pillars=1600, doors=160), "pillars corners doors"),
    "download": (w.download, replace(USUAL, pillars=900), "pillars"),
    "views": (w.views, replace(USUAL, steps=20), "pillars corners steps observers"),
    "sight_lines": (w.sight_lines, replace(USUAL, items=2000), "pillars corners items"),
    "optimal": (w.analysis(), USUAL, f"{GRID} offsets doors"),
    "simple_greedy": (w.played("simple_greedy"), SMALL, GRID),
    "max_shadow": (w.played("max_shadow"), SMALL, GRID),
    "shadow_centering": (w.played("shadow_centering"), FEW, GRID),
    "hybrid": (w.played("hybrid"), FEW, GRID),
    # With finer cells its hider is slower, so its table has more nodes, as in warming.
    "lookahead": (w.played("lookahead"), replace(SMALL, cells=25), "cells:100 steps observers"),
    "forward_crowd": (WITH_CROWD, SMALL, "pillars cells steps offsets"),
    "reverse_crowd": (w.analysis_with(crowds=["CROWD_RULE_REVERSE"]), SMALL, "cells steps"),
    "random_crowd": (w.analysis_with(crowds=["CROWD_RULE_RANDOM"]), SMALL, "cells steps"),
    # A maximum flow takes edges times the root of vertices.
    "capacity": (w.analysis_with(capacity={}), SMALL, "pillars:32 cells steps offsets"),
    "spots": (w.asked(spots={}, never_seen={}), USUAL, GRID),
    "ambushes": (w.asked(ambushes={"distance": 3}), USUAL, GRID),
    "ambushes_on_foot": (w.asked(ambushes={"distance": 3, "on_foot": True}), USUAL, GRID),
    "longest_lived": (w.paths("longest_lived"), USUAL, "cells steps items"),
    "least_walking": (w.paths("least_walking"), USUAL, "cells steps items"),
    "sneaking": (w.paths("earliest_arrival"), USUAL, "pillars cells steps items"),
    "strict_sneaking": (w.paths("earliest_arrival", strict=True), USUAL, f"{GRID} items"),
    "least_speed": (w.asked(least_speed={}), USUAL, "pillars cells steps offsets"),
    "compared_speeds": (w.analysis(w.compared_speeds), USUAL, "cells steps items"),
    "uncertain_patrols": (w.analysis(w.uncertain_patrols), USUAL, "cells steps items"),
    # Each glimpse of a sample sends the search down another path, of every step.
    "recheck": (
        w.analysis(w.recheck),
        replace(USUAL, steps=50),
        "corners cells steps:100 observers items",
    ),
    "read_result": (w.reading("ReadResult"), replace(SMALL, steps=2000), "steps"),
    "read_survival": (w.reading("ReadSurvival"), USUAL, "cells"),
    "read_map": (w.reading("ReadMap"), USUAL, "cells"),
    "read_path": (w.reading("ReadPath", start=w.point(1, 0.5)), USUAL, "cells steps"),
    "read_crowd": (
        w.reading("ReadCrowd", WITH_CROWD, rule="CROWD_RULE_FORWARD"),
        SMALL,
        "cells steps",
    ),
    "read_findings": (w.reading("ReadFindings", WITH_FINDINGS), USUAL, "pillars"),
    "heat_map": (w.reading("RenderHeatMap"), USUAL, "pillars corners cells steps"),
    "curves": (w.reading("RenderCurves"), replace(SMALL, steps=2000), "steps"),
    "tables": (w.reading("ExportTables", WITH_FINDINGS), USUAL, "pillars cells steps"),
    "report": (w.reading("RenderReport"), USUAL, GRID),
    "difference": (w.difference, USUAL, "pillars corners cells"),
    # A table has a value for each pair of nodes.
    "warming": (w.warming, SMALL, "pillars:100 corners"),
    "terrain": (w.warming, HUNT, "pillars corners"),
    # More observers make cover scarcer, and each place dearer to test.
    "tick": (w.tick(), MATCH, "npcs observers:100 crates corners"),
    "tick_max_shadow": (
        w.tick(strategy="STRATEGY_MAX_SHADOW"),
        MATCH,
        "pillars npcs observers:100",
    ),
    "tick_hybrid": (w.tick(strategy="STRATEGY_HYBRID"), MATCH, "corners npcs observers:100"),
    "tick_all_seen": (
        w.tick({}, strategy="STRATEGY_MAX_SHADOW"),
        replace(MATCH, npcs=16),
        "corners npcs observers",
    ),
    "tick_goals": (
        w.tick(strategy="STRATEGY_MAX_SHADOW", goal=w.point(1, 1), forbidden_regions=["pit"]),
        replace(MATCH, observers=2, items=40),
        "pillars corners npcs observers crates items",
    ),
    "tick_apart": (w.tick(strategy="STRATEGY_MAX_SHADOW", keep_apart=1), USUAL, "npcs:100"),
    "known_patrol": (w.known_patrol, USUAL, "cells steps npcs"),
    "perception": (
        w.tick(),
        replace(MATCH, npcs=0, targets=16),
        "corners observers targets crates",
    ),
    "seekers": (w.tick(), HUNT, "pillars corners seekers targets items"),
    "find_cover": (w.cover(False), replace(MATCH, items=20), "corners observers crates items"),
    "rank_cover": (w.cover(True), replace(MATCH, items=20), "observers items"),
    "replay": (w.replay, replace(USUAL, steps=20), "pillars steps npcs observers"),
    "episodes": (w.episodes("max_shadow"), EPISODES, "pillars corners steps seekers items"),
    "optimal_episodes": (w.episodes("optimal"), replace(EPISODES, items=1), "steps items"),
    # A search for a path passes ten times the corners, and each looks down longer aisles.
    "examples": (
        w.simulation,
        replace(PLAY, pillars=144, items=20),
        "pillars:32 corners steps items",
    ),
    "training": (w.training, replace(PLAY, steps=5), "items steps units"),
    "scoring": (w.scoring, PLAY, "items"),
    "evaluation": (w.evaluation, PLAY, "items"),
    "list_levels": (w.listing("Levels"), LISTS, "items"),
    "filter_levels": (w.listing("Levels", **NOTHING), LISTS, "items"),
    "list_jobs": (w.listing("Analyses"), LISTS, "items"),
}
# A second go at these would find the work done.
UNREPEATABLE = {"submit", "warming", "terrain", "lookahead", "known_patrol", "replay"}


@dataclass
class Cost:
    seconds: float
    bytes: float


def seconds_of(action: w.Action, server: Server, repeats: bool) -> float:
    """The least of up to 20 goes."""
    times: list[float] = []
    while not times or (repeats and sum(times) < SECONDS_OF_SAMPLE and len(times) < 20):
        start = server.cpu_seconds()
        action()
        times.append(server.cpu_seconds() - start)
    return min(times)


def cost_of(name: str, size: w.Size) -> Cost:
    """Beyond that of a call which does nothing."""
    with fresh_server() as server:
        idle = Cost(seconds_of(server.prepare("GetEngine"), server, True), server.peak_bytes())
        action = CASES[name][0](server, size)
        server.forget_peak()
        seconds = seconds_of(action, server, name not in UNREPEATABLE)
        return Cost(
            max(seconds - idle.seconds, LEAST_SECONDS),
            max(server.peak_bytes() - idle.bytes, LEAST_BYTES),
        )


def grows_with_its_work(name: str) -> bool:
    _, size, axes = CASES[name]
    usual = cost_of(name, size)
    print(f"  {name:<20}{usual.seconds * 1e3:8.1f} ms{'':8}{usual.bytes / 1e6:6.0f} MB", flush=True)
    verdicts = []
    for axis in axes.split():
        field, _, factor = axis.partition(":")
        work = int(factor or 10)
        large = cost_of(name, replace(size, **{field: 10 * getattr(size, field)}))
        time, memory = large.seconds / usual.seconds, large.bytes / usual.bytes
        verdicts.append(max(time, memory) <= ALLOWANCE * work)
        print(
            f"    {field:<18}{large.seconds * 1e3:8.1f} ms {time:6.1f}x{large.bytes / 1e6:6.0f} MB "
            f"{memory:5.1f}x   work {work}x {verdict(verdicts[-1])}",
            flush=True,
        )
    return all(verdicts)


def measure_scaling(names: Iterable[str] = CASES) -> None:
    print(f"Processor time and peak memory at ten times the size, within {ALLOWANCE}x the work's")
    if failures := [name for name in names if not grows_with_its_work(name)]:
        sys.exit(f"these grow faster than their work: {', '.join(failures)}")


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(CASES):
        sys.exit(f"there is no case {', '.join(unknown)}; choose from {', '.join(CASES)}")
    measure_scaling(sys.argv[1:] or CASES)
