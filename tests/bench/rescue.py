"""How many hiders each strategy rescues on seeded patrols over the thesis's levels."""

import json
import math
import random
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from plots import plot_shares
from programs import PROGRAMS, run, skulk

Point = tuple[float, float]

STEPS = {
    "level1_single_box": 0.3,
    "level2_obstacles": 0.24,
    "level3_alcoves": 0.24,
    "level4_mgs_dock": 0.3,
    "level5_wasteland": 0.45,
    "level6_crash": 0.3,
}
SPEEDS = [0.8, 1.25]
SEEDS = range(2)
STEPS_IN_PATROL = 100
STRATEGIES = ["lookahead", "simple_greedy", "max_shadow", "shadow_centering", "hybrid"]


def pair(point: Point) -> str:
    return f"{point[0]!r},{point[1]!r}"


@dataclass
class Trial:
    level: Path
    step: float
    dice: random.Random
    folder: Path

    @cached_property
    def bounds(self) -> Any:
        return skulk("level", "get", self.level)["level"]["summary"]["bounds"]

    def seen_from(self, eye: Point, count: int) -> list[Point]:
        """Of so many random points, those in sight."""
        low, high = self.bounds["min"], self.bounds["max"]
        points = [
            (self.dice.uniform(low["x"], high["x"]), self.dice.uniform(low["y"], high["y"]))
            for _ in range(count)
        ]
        targets = [f"--to={pair(point)}" for point in points]
        seen = skulk("line-of-sight", self.level, f"--from={pair(eye)}", *targets)["seen"]
        return [point for point, is_seen in zip(points, seen, strict=True) if is_seen]

    def wander(self, start: Point) -> list[Point]:
        """Each leg goes to whichever of four points in sight is farthest from the earlier ones."""
        route, length = [start], 0.0
        while length < STEPS_IN_PATROL * self.step:
            options = self.seen_from(route[-1], 300)[:4]
            if options:
                route.append(max(options, key=lambda p: min(math.dist(p, q) for q in route)))
                length += math.dist(*route[-2:])
        return route

    def patrols(self, count: int) -> list[object]:
        """Each begins where a wander from the thesis's own starting point ends."""
        view = skulk("visibility", self.level, "--route", self.level.with_suffix(".route.wkt"))
        start = view["views"][0]["observers"][0]["position"]
        flags: list[object] = []
        for number in range(count):
            route = self.wander(self.wander((start["x"], start["y"]))[-1])
            path = self.folder / f"patrol{number}.csv"
            path.write_text("\n".join(["x,y", *map(pair, route)]))
            flags += ["--route", path]
        return flags

    def with_doors(self) -> list[object]:
        """Six thin doors, each across a short view, switch at random about every four seconds."""
        flags = self.patrols(1)
        level = json.loads(run(PROGRAMS / "skulk", "level", "download", self.level).stdout)
        views = skulk("visibility", self.level, *flags, "--step", self.step)["views"]
        for number, view in enumerate(self.dice.sample(views, 6)):
            ring = [(point["x"], point["y"]) for point in view["polygons"][0]["outline"]["points"]]
            eye = view["observers"][0]["position"]
            x, y = min(ring, key=lambda point: math.dist(point, (eye["x"], eye["y"])))
            line = [[x, y], [3 * eye["x"] - 2 * x, 3 * eye["y"] - 2 * y]]
            level.setdefault("barriers", []).append({"line": line, "switch": f"door{number}"})
            time, is_on = 0.0, True
            while time < view["time"] + 40:
                time, is_on = time + self.dice.uniform(2, 6), not is_on
                flags += ["--switch", f"door{number}={'on' if is_on else 'off'}@{time}"]
        path = self.folder / "level.json"
        path.write_text(json.dumps(level))
        return [path, *flags]


SETTINGS: dict[str, tuple[Callable[[Trial], list[object]], float]] = {
    "one observer": (lambda trial: [trial.level, *trial.patrols(1)], 0.85),
    "three observers": (lambda trial: [trial.level, *trial.patrols(3)], 0.65),
    "90-degree cone": (lambda trial: [trial.level, *trial.patrols(1), "--fov", 90], 0.65),
    "doors": (Trial.with_doors, 0.65),
}


def shares_in(arguments: list[object], step: float, speed: float) -> list[float] | None:
    """Each capped at 1, or nothing if not even the optimum rescues anyone."""
    pace = ["--step", step, "--speed", speed, "--cell", step * speed / 3.05]
    result = skulk("analyze", *arguments, *pace, "--strategies", ",".join(STRATEGIES))
    if "rescueShare" not in result["outcomes"][0]:
        return None
    return [min(outcome["rescueShare"], 1) for outcome in result["outcomes"]]


def measure_rescue(corpus: Path) -> None:
    print("Mean rescue share on seeded patrols")
    print(f"  {'':<18}{'runs':>5}" + "".join(f"{name:>18}" for name in STRATEGIES))
    by_setting = {}
    for name, (arrange, target) in SETTINGS.items():
        runs = []
        for level, step in STEPS.items():
            for seed in SEEDS:
                with tempfile.TemporaryDirectory() as folder:
                    dice = random.Random(f"{level} {seed}")
                    arguments = arrange(
                        Trial(corpus / f"thesis/{level}.wkt", step, dice, Path(folder))
                    )
                    runs += [shares_in(arguments, step, speed) for speed in SPEEDS]
        counted = [shares for shares in runs if shares]
        means = [statistics.fmean(column) for column in zip(*counted, strict=True)]
        verdict = f"target {target:.0%} {'met' if means[0] >= target else 'MISSED'}"
        figures = "".join(f"{mean:18.0%}" for mean in means)
        print(f"  {name:<18}{len(counted):5}{figures}   {verdict}", flush=True)
        by_setting[name] = dict(zip(STRATEGIES, means, strict=True))
    plot_shares(by_setting)
