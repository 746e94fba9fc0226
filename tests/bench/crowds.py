"""The capacity beside Boost's maximum flow, and the crowds of the thesis's 18 scenarios."""

import json
import time
from pathlib import Path

from programs import PROGRAMS, run, skulk, verdict

# Step, cell, radius and the hider's speeds, as in the thesis.
SCENARIOS = {
    "level1_single_box": (0.2, 0.1, 0.125, [0.6, 0.8, 1.1]),
    "level2_obstacles": (0.16, 0.1, 0.05, [0.7, 0.9, 1.5]),
    "level3_alcoves": (0.16, 0.1, 0.125, [0.75, 1.1, 1.55]),
    "level4_mgs_dock": (0.2, 0.1, 0.125, [0.9, 1.25, 2]),
    "level5_wasteland": (0.3, 0.1, 0.0625, [0.36, 0.7, 1]),
    "level6_crash": (0.2, 0.055, 0.03761, [0.6, 1, 1.2]),
}


def files_of(corpus: Path, name: str) -> tuple[Path, Path]:
    return corpus / f"thesis/{name}.wkt", corpus / f"thesis/{name}.route.wkt"


def measure_capacity(corpus: Path) -> None:
    print("The capacity of level4_mgs_dock, against Boost's Boykov-Kolmogorov")
    step, cell, radius, speeds = SCENARIOS["level4_mgs_dock"]
    for speed in speeds:
        arguments = [*files_of(corpus, "level4_mgs_dock"), step, speed, cell, radius]
        result = json.loads(run(PROGRAMS / "capacity_bench", *arguments).stdout)
        (ours, theirs), (our_bytes, their_bytes) = result["seconds"], result["bytes"]
        print(
            f"  speed {speed:<5}{ours * 1e3:5.0f} ms against {theirs * 1e3:6.0f} ms, "
            f"{theirs / ours:4.0f}x, target 10x {verdict(theirs >= 10 * ours)}; "
            f"{our_bytes / 1e6:4.1f} MB against {their_bytes / 1e6:4.0f} MB, "
            f"target a tenth {verdict(their_bytes >= 10 * our_bytes)}",
            flush=True,
        )

    print("The whole of skulk analyze with every crowd: random, forward, reverse, capacity, spaced")
    for name, (step, cell, radius, speeds) in SCENARIOS.items():
        level, route = files_of(corpus, name)
        flags = ["--route", route, "--step", step, "--cell", cell, "--radius", radius, "--capacity"]
        for speed in speeds:
            start = time.perf_counter()
            result = skulk(
                "analyze", level, *flags, "--speed", speed, "--crowds", "random,forward,reverse"
            )
            seconds, capacity = time.perf_counter() - start, result["capacity"]
            counts = [crowd["finalSurvivors"] for crowd in result["crowds"]]
            counts += [capacity["lowerBound"], capacity["spaced"]]
            is_met = seconds < 60 and capacity["lowerBound"] == capacity["upperBound"]
            print(
                f"  {name:<18}{speed:<5}{''.join(f'{count:6}' for count in counts)}"
                f"{seconds:6.1f} s, target exact in a minute {verdict(is_met)}",
                flush=True,
            )
