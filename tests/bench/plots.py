"""Draws the pictures that compare the strategies in the manual."""

import json
from pathlib import Path

from matplotlib.figure import Figure
from programs import skulk

FOLDER = Path(__file__).resolve().parents[2] / "build" / "plots"
# Okabe and Ito's colours, which stay apart for readers who are colour-blind.
COLOURS = {
    "optimal": "#000000",
    "lookahead": "#D55E00",
    "hybrid": "#CC79A7",
    "shadow_centering": "#009E73",
    "max_shadow": "#0072B2",
    "simple_greedy": "#56B4E9",
    "stand_still": "#999999",
}
SPEED = 1.25


def save(figure: Figure, name: str) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(FOLDER / name, dpi=100, bbox_inches="tight", metadata={"Software": None})
    print(f"  wrote build/plots/{name}")


def plot_shares(means: dict[str, dict[str, float]]) -> None:
    """`means` is by setting and strategy."""
    figure = Figure(figsize=(10, 3.2))
    axes = figure.subplots()
    names = [name for name in COLOURS if name in next(iter(means.values()))]
    for place, name in enumerate(names):
        places = [group + (place - 2) * 0.17 for group in range(len(means))]
        heights = [100 * shares[name] for shares in means.values()]
        bars = axes.bar(places, heights, 0.16, color=COLOURS[name], label=name)
        axes.bar_label(bars, fmt="%.0f", fontsize=9)
    axes.set_xticks(range(len(means)), list(means))
    axes.set(ylabel="mean rescue share, %", ylim=(0, 105))
    axes.legend(ncol=len(names), frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1))
    save(figure, "rescue-shares.png")


def plot_curves(corpus: Path) -> None:
    print(f"Rescue share on the thesis's own routes\n  {'':<32}" + " ".join(list(COLOURS)[1:-1]))
    folder = corpus.parent / "cases"
    figure = Figure(figsize=(11, 5.6), layout="constrained")
    panels = iter(figure.subplots(2, 3, sharey=True).flat)
    for case in json.loads((folder / "strategies.json").read_text()):
        flags = [f"--{name}={value}" for name, value in case["flags"].items()]
        files = [folder / case["level"], "--route", folder / case["route"]]
        result = skulk("analyze", *files, *flags, "--strategies", ",".join(COLOURS))
        outcomes = dict(zip(COLOURS, result["outcomes"], strict=True))
        shares = [f"{outcomes[name].get('rescueShare', 0):{len(name)}.0%}" for name in COLOURS]
        print(f"  {case['name']:<32}" + " ".join(shares[1:-1]), flush=True)
        if case["flags"]["speed"] != SPEED:
            continue
        axes = next(panels)
        for order, (name, outcome) in enumerate(outcomes.items()):
            curve = [100 * count / result["starts"] for count in outcome["survivors"]]
            style = "--" if name == "optimal" else "-"
            axes.plot(curve, style, color=COLOURS[name], label=name, zorder=10 - order)
        axes.set_title(Path(case["level"]).stem, fontsize=11)
    figure.supxlabel("step", fontsize=11)
    figure.supylabel("hiders not yet seen, %", fontsize=11)
    lines, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(
        lines, labels, ncol=len(labels), frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1)
    )
    save(figure, "survivor-curves.png")
