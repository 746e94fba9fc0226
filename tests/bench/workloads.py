"""Each job and query, on seeded input of a given size.

A workload sets up what it needs, and gives back the action that is to be measured.
"""

import math
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from metered_server import Server, classes

Fields = dict[str, Any]
Action = Callable[[], Any]
Workload = Callable[[Server, "Size"], Action]

PITCH = 6  # From one pillar to the next, with an aisle between.
STEP_SECONDS = 0.2
BODY = {"speed": 12, "radius": 0.2}  # Fast, for its tables are then soon built.
CONE = {"field_of_view": 100, "range": 20}


@dataclass(frozen=True)
class Size:
    pillars: int = 64  # The floor grows with them, and so do its vertices and cells.
    corners: int = 4  # Of each pillar.
    doors: int = 4
    cells: int = 400  # Round each pillar.
    offsets: int = 28  # Of a hider's moves.
    steps: int = 100
    observers: int = 2
    npcs: int = 48
    seekers: int = 0
    targets: int = 0
    crates: int = 0
    units: int = 64  # In a network's last hidden layer.
    items: int = 4  # Of whatever else a workload counts.

    @property
    def aisles(self) -> int:
        return math.isqrt(self.pillars)

    @property
    def side(self) -> int:
        return PITCH * self.aisles


def point(x: float, y: float) -> Fields:
    return {"x": x, "y": y}


def ring(x: float, y: float, radius: float, corners: int) -> list[Fields]:
    angles = ((i + 0.5) * math.tau / corners for i in range(corners))
    return [point(x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles]


def places(size: Size, count: int, seed: str) -> list[Fields]:
    """In the aisles that run along x."""
    dice = random.Random(seed)
    return [
        point(
            dice.uniform(1, size.side - 1), PITCH * dice.randrange(1, size.aisles) + dice.random()
        )
        for _ in range(count)
    ]


def hall(size: Size, seed: int = 0) -> Fields:
    dice = random.Random(seed)
    middles = [PITCH * (i + 0.5) for i in range(size.aisles)]
    centres = [(x + dice.uniform(-1, 1), y + dice.uniform(0, 1)) for x in middles for y in middles]
    barriers: list[Fields] = [
        {"polygon": {"outline": {"points": ring(x, y, 1.5, size.corners)}}} for x, y in centres
    ]
    for i in range(size.doors):
        x, y = centres[i % len(centres)]
        door = [point(x, y), point(x + PITCH, y + i / size.doors)]
        barriers.append({"line": {"points": door}, "switch_key": f"door{i}"})
    outline = [point(x * size.side, y * size.side) for x, y in [(0, 0), (1, 0), (1, 1), (0, 1)]]
    return {"floors": [{"outline": {"points": outline}}], "barriers": barriers}


def stored_hall(server: Server, size: Size, seed: int = 0) -> Any:
    return server.call("SubmitLevel", definition=hall(size, seed)).level.id


def scenario(size: Size) -> Fields:
    patrols = [
        {
            "route": {"points": [start, point(1, start["y"]), point(size.side - 1, start["y"])]},
            "speed": 2,
            "loop": "LOOP_BACK_AND_FORTH",
            "cone": CONE,
        }
        for start in places(size, size.observers, "patrols")
    ]
    seconds = size.steps * STEP_SECONDS
    events = [
        {"time": seconds * i / size.doors, "key": f"door{i}", "on": False}
        for i in range(size.doors)
    ]
    return {"patrols": patrols, "events": events, "duration": seconds}


def speed_of(size: Size) -> float:
    return math.sqrt(size.offsets / math.pi / size.cells) * PITCH * 1.01 / STEP_SECONDS


def job(server: Server, kind: str, **fields: Any) -> Action:
    create = server.prepare(f"Create{kind}", **fields)

    def finish() -> Any:
        job_id = getattr(create(), kind.lower()).id
        ended = getattr(server.call(f"Watch{kind}", id=job_id)[-1], kind.lower())
        if ended.HasField("failure"):
            sys.exit(ended.failure.message)
        return job_id

    return finish


def analysis(parts: Callable[[Size], Fields] = lambda _: {}, seed: int = 0) -> Workload:
    def workload(server: Server, size: Size) -> Action:
        spec = {
            "scenario": scenario(size),
            "hider": {"speed": speed_of(size), "radius": 0.2},
            "cell_size": PITCH / math.sqrt(size.cells),
            **parts(size),
        }
        return job(server, "Analysis", level_id=stored_hall(server, size, seed), spec=spec)

    return workload


def analysis_with(**parts: Any) -> Workload:
    return analysis(lambda _: parts)


def played(strategy: str) -> Workload:
    return analysis_with(strategies=[f"STRATEGY_{strategy.upper()}"])


def asked(**questions: Any) -> Workload:
    return analysis_with(questions=questions)


def hideouts(size: Size, count: int) -> list[Fields]:
    """Along the first wall, where no patrol walks."""
    return [point(1 + (size.side - 2) * i / count, 0.5) for i in range(count)]


def paths(kind: str, **fields: Any) -> Workload:
    def parts(size: Size) -> Fields:
        goal: Fields = {"to": point(size.side - 1, size.side - 1)} if "arrival" in kind else {}
        path: Fields = {"kind": f"PATH_KIND_{kind.upper()}", **goal, **fields}
        return {"questions": {"paths": [{"from": at, **path} for at in hideouts(size, size.items)]}}

    return analysis(parts)


def compared_speeds(size: Size) -> Fields:
    speeds = [speed_of(size) * (1 - i / size.items / 2) for i in range(size.items)]
    return {"questions": {"comparison": {"speeds": speeds}}}


def uncertain_patrols(size: Size) -> Fields:
    return {"questions": {"uncertainty": {"variations": size.items, "speed_spread": 0.2}}}


def recheck(size: Size) -> Fields:
    return {"questions": {"recheck": {"samples": 16 * size.items, "of_optimal": True}}}


def reading(name: str, made_by: Workload | None = None, **fields: Any) -> Workload:
    made = made_by or analysis()
    return lambda server, size: server.prepare(name, id=made(server, size)(), **fields)


def difference(server: Server, size: Size) -> Action:
    old, new = (analysis(seed=seed)(server, size)() for seed in (0, 1))
    compare = server.prepare("CompareAnalyses", old_id=old, new_id=new)
    render = server.prepare("RenderDifference", analyses={"old_id": old, "new_id": new})
    return lambda: (compare(), render())


def submission(server: Server, size: Size) -> Action:
    return server.prepare("SubmitLevel", definition=hall(size))


def download(server: Server, size: Size) -> Action:
    return server.prepare("DownloadLevel", id=stored_hall(server, size))


def views(server: Server, size: Size) -> Action:
    level_id = stored_hall(server, size)
    return server.prepare(
        "StreamViews", level_id=level_id, scenario=scenario(size), with_shadows=True
    )


def sight_lines(server: Server, size: Size) -> Action:
    ends = zip(places(size, size.items, "eyes"), places(size, size.items, "targets"), strict=True)
    lines = [{"observer": {"position": eye}, "target": target} for eye, target in ends]
    return server.prepare("CheckLinesOfSight", level_id=stored_hall(server, size), lines=lines)


def watchers(server: Server, size: Size, cone: Fields) -> Fields:
    """What a tick and a search for cover have in common."""
    kind: Fields = {"cone": cone, "pace": 8, "velocity": point(2, 0)}
    if size.seekers:
        kind |= {"seeker": {"speed": 4, "radius": 0.2}, "team": "guards"}
    observers = [
        {"id": f"o{i}", "position": at, "heading": 77 * i, **kind}
        for i, at in enumerate(places(size, size.seekers or size.observers, "observers"))
    ]
    crates = [
        {"corners": ring(at["x"], at["y"] - 1, 0.4, 8)}
        for at in places(size, size.crates, "crates")
    ]
    level_id = stored_hall(server, size)
    return {"level_id": level_id, "observers": observers, "temporary_barriers": crates}


def tick_request(server: Server, size: Size, cone: Fields, npc: Fields) -> Fields:
    npcs: list[Fields] = [
        {"id": f"n{i}", "position": at, **BODY, **npc}
        for i, at in enumerate(places(size, size.npcs, "npcs"))
    ]
    targets = [
        {"id": f"t{i}", "position": at, "radius": 0.2}
        for i, at in enumerate(places(size, size.targets, "targets"))
    ]
    noises = places(size, size.items * bool(size.seekers), "noises")
    pit = classes()["skulk.v1.Region"](
        polygons=[{"outline": {"points": ring(9, 9, 4, size.items)}}]
    )
    return watchers(server, size, cone) | {
        "npcs": npcs,
        "targets": targets,
        "regions": {"pit": pit},
        "search": {"evidence": [{"position": at, "radius": 5} for at in noises]},
    }


def tick(cone: Fields = CONE, **npc: Any) -> Workload:
    """The second of a match, for it has a token to read."""

    def workload(server: Server, size: Size) -> Action:
        request = tick_request(server, size, cone, npc)
        token = server.call("Tick", **request).token
        return server.prepare("Tick", **request, time=1, token=token)

    return workload


def cover(has_candidates: bool) -> Workload:
    def workload(server: Server, size: Size) -> Action:
        request = watchers(server, size, CONE)
        npc: Fields = {"position": request["observers"][0]["position"], **BODY}
        candidates = places(size, size.items * has_candidates, "candidates")
        request |= {"npc": npc, "count": size.items, "candidates": candidates}
        server.call("FindCover", **request)  # Builds the table.
        return server.prepare("FindCover", **request)

    return workload


def warming(server: Server, size: Size) -> Action:
    request = tick_request(server, size, CONE, {})
    return server.prepare("WarmLevel", **{k: request[k] for k in ("level_id", "observers", "npcs")})


def replay(server: Server, size: Size) -> Action:
    request = tick_request(server, size, CONE, {"strategy": "STRATEGY_MAX_SHADOW"})
    response = server.call("Tick", **request)
    ticks = [
        {"request": request | {"tick": i, "time": i * STEP_SECONDS}, "response": response}
        for i in range(size.steps)
    ]
    return server.prepare("Replay", level_id=request["level_id"], ticks=ticks, report={})


def known_patrol(server: Server, size: Size) -> Action:
    """The first tick, which builds the playbook."""
    request = tick_request(server, size, CONE, {"strategy": "STRATEGY_OPTIMAL"})
    starts = places(size, size.observers, "patrols")
    request["observers"] = [
        {"position": at, "heading": 180, "cone": CONE, "pace": 8} for at in starts
    ]
    server.call("Tick", **request)  # Builds the table.
    patrol = {"analysis_id": analysis()(server, size)()}
    return server.prepare("Tick", **request, known_patrol=patrol, switches={"door0": False})


def episodes(hider: str) -> Workload:
    def workload(server: Server, size: Size) -> Action:
        spec = {
            "level_id": stored_hall(server, size),
            "episodes": size.items,
            "max_steps": size.steps,
            "seekers": size.seekers,
            "hider": {"strategy": f"STRATEGY_{hider.upper()}"},
        }
        return server.prepare("PlayEpisodes", spec=spec, report={})

    return workload


def simulation(server: Server, size: Size) -> Action:
    level_id = stored_hall(server, size)
    return server.prepare(
        "SimulateExamples", level_id=level_id, episodes=size.items, steps=size.steps
    )


def examples(server: Server, size: Size) -> list[Any]:
    replies = simulation(server, replace(size, steps=100))()
    return [example for reply in replies for example in reply.examples]


def training(server: Server, size: Size) -> Action:
    options = {"epochs": size.steps, "hidden_layers": [32, size.units]}
    return job(server, "Training", examples=examples(server, size), options=options)


def scoring(server: Server, size: Size) -> Action:
    return server.prepare("ScoreModel", examples=examples(server, size))


def evaluation(server: Server, size: Size) -> Action:
    return server.prepare("EvaluateModel", cues=[each.cues for each in examples(server, size)])


def listing(kind: str, **filters: Any) -> Workload:
    """Every page of them."""

    def workload(server: Server, size: Size) -> Action:
        tiny = Size(pillars=4, cells=4, steps=1, observers=1, doors=0)
        for seed in range(size.items):
            analyse = analysis(seed=seed)(server, tiny)
            if kind == "Analyses":
                analyse()

        request = {"page_size": 10, **filters}

        def read_pages() -> None:
            token = ""
            while token := server.call(f"List{kind}", page_token=token, **request).next_page_token:
                pass

        return read_pages

    return workload
