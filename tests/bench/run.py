"""Measures Skulk beside its baselines, and fails unless both sides' results agree."""

import argparse
import json
import os
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from crowds import measure_capacity
from numpy.typing import NDArray
from numpy_sweep import Problem
from plots import plot_curves
from programs import PROGRAMS, run, verdict
from replicas import measure_workers
from rescue import measure_rescue
from scaling import measure_scaling
from seeking import measure_episodes, measure_seekers
from ticks import measure_perception, measure_sockets, measure_ticks, measure_trials
from training import measure_training

VISIBILITY_LEVELS = [
    "moving-ai/arena.map",
    "moving-ai/brc202d.map",
    "iron-harvest/pol01_smoothed.wkt",
    "iron-harvest/pol06_smoothed.wkt",
    "iron-harvest/scene_mp_2p_01.wkt",
]


@dataclass
class Case:
    name: str
    level: Path
    route: Path
    cell: float
    reach: float
    step: float
    target: float


@dataclass
class Baseline:
    seconds: float
    survival: NDArray[np.int16]


def report(name: str, figures: str, ratio: float, target: float) -> None:
    outcome = f"target {target:g}x {verdict(ratio >= target)}"
    print(f"  {name:<22}{figures:<42}{ratio:6.1f}x   {outcome}", flush=True)


def measure_visibility(corpus: Path) -> None:
    print("One visibility polygon, against CGAL")
    ratios = []
    for level in VISIBILITY_LEVELS:
        times = json.loads(run(PROGRAMS / "visibility_bench", corpus / level).stdout)
        ratios.append(times["cgal"] / times["skulk"])
        figures = f"{times['skulk'] * 1e6:6.2f} us against {times['cgal'] * 1e6:6.1f} us"
        report(Path(level).stem, figures, ratios[-1], 20)
    report("geometric mean", "", statistics.geometric_mean(ratios), 45)


def measure_sweep(case: Case) -> Baseline:
    with tempfile.TemporaryDirectory() as name:
        arguments = [case.level, case.route, case.cell, case.reach, case.step, name]
        ours = json.loads(run(PROGRAMS / "sweep_bench", *arguments).stdout)
        problem = Problem.read(Path(name), ours["width"], ours["height"], ours["offsets"])
        baseline = Baseline(*problem.best_run())
        if not np.array_equal(baseline.survival, np.fromfile(Path(name, "survival.u32"), "<u4")):
            sys.exit(f"{case.name}: the sweep and NumPy disagree")
    figures = f"{ours['seconds'] * 1e3:6.1f} ms against {baseline.seconds * 1e3:6.0f} ms"
    report(case.name, figures, baseline.seconds / ours["seconds"], case.target)
    copies = ours["seconds"] / ours["copy"]
    print(f"  {'':<22}{copies:.2f}x a bare copy of its plane at each step")
    return baseline


def time_command(case: Case, route: Path) -> tuple[float, int, Any]:
    """The fastest of several runs, the most memory that any took in bytes, and the result."""
    flags = ["--route", route, "--cell", case.cell, "--reach", case.reach, "--json"]
    times, peaks = [], []
    for _ in range(9):
        start = time.perf_counter()
        done = run("/usr/bin/time", "-f", "%M", PROGRAMS / "skulk", "analyze", case.level, *flags)
        times.append(time.perf_counter() - start)
        peaks.append(int(done.stderr.split()[-1]) * 1024)
    return min(times), max(peaks), json.loads(done.stdout)


def measure_command(case: Case, baseline: Baseline) -> None:
    print("The whole of skulk analyze, against the NumPy sweep alone")
    seconds, peak, result = time_command(case, case.route)
    curve = next(o["survivors"] for o in result["outcomes"] if o["strategy"] == "STRATEGY_OPTIMAL")
    counts = np.bincount(baseline.survival, minlength=result["steps"] + 1)
    if curve != np.cumsum(counts[::-1])[::-1][1:].tolist():
        sys.exit(f"{case.name}: the command and NumPy disagree")
    figures = f"{seconds * 1e3:6.1f} ms against {baseline.seconds * 1e3:6.0f} ms"
    report(case.name, figures, baseline.seconds / seconds, 10)
    print(f"  {'peak memory':<22}{peak / 1e6:6.0f} MB, target under 300 MB {verdict(peak < 300e6)}")

    print("The same, with the route walked back and forth")
    header, *rows = case.route.read_text().split()
    with tempfile.TemporaryDirectory() as name:
        for laps in 2, 4, 8, 16:
            route = Path(name, "route.csv")
            route.write_text("\n".join([header, *(rows + rows[::-1]) * (laps // 2)]))
            longer, peak, _ = time_command(case, route)
            per_step = (longer - seconds) / (len(rows) * (laps - 1))
            print(
                f"  {f'{len(rows) * laps} steps':<22}{longer * 1e3:6.0f} ms, "
                f"{per_step * 1e6:.0f} us for each step added, {peak / 1e6:.0f} MB"
            )


def measure_hiding(corpus: Path) -> None:
    aurora_route = corpus.parent / "cases/routes/Aurora-1000.csv"
    aurora = Case("Aurora", corpus / "moving-ai/Aurora.map", aurora_route, 1, 3, 0, target=30)
    dock = corpus / "thesis/level4_mgs_dock.wkt"
    slow = Case(dock.stem, dock, dock.with_suffix(".route.wkt"), 0.01, 0.03, 0.1, target=10)
    print("The optimal sweep, against NumPy")
    baseline = measure_sweep(aurora)
    measure_sweep(slow)
    measure_command(aurora, baseline)


def main() -> None:
    suites = {
        "visibility": measure_visibility,
        "hiding": measure_hiding,
        "ticks": measure_ticks,
        "sockets": measure_sockets,
        "perception": measure_perception,
        "training": measure_training,
        "episodes": measure_episodes,
        "seekers": measure_seekers,
        "trials": measure_trials,
        "rescue": measure_rescue,
        "curves": plot_curves,
        "capacity": measure_capacity,
        "workers": measure_workers,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=[*suites, "scaling"])
    only = parser.parse_args().only
    if only in (None, "scaling"):
        measure_scaling()
    if only == "scaling":
        return
    corpus = os.environ.get("SKULK_CORPUS")
    if not corpus:
        print(
            "skipped: set SKULK_CORPUS to the folder of levels that docs/performance.md describes"
        )
        return
    for name, measure in suites.items():
        if only in (None, name):
            measure(Path(corpus))


if __name__ == "__main__":
    main()
