"""Input at the stated limits works."""

import json
import math
import random

import pytest
from games import npc
from harness import EXAMPLES, point, rectangle, skulk, skulk_json
from skulk.v1 import match_pb2 as match

pytestmark = pytest.mark.long


def test_a_million_vertices(tmp_path):
    pillars = [
        {"rect": [[x, y], [x + 1, y + 1]]} for x in range(1, 1500, 3) for y in range(1, 1500, 3)
    ]
    level = {"floors": [{"rect": [[0, 0], [1500, 1500]]}], "barriers": pillars}
    (tmp_path / "level.json").write_text(json.dumps(level))
    (tmp_path / "route.csv").write_text("0,0\n300,0\n")
    flags = ["--step", 3, "--cell", 1, "--image", tmp_path / "map.png"]
    result = skulk_json(
        "analyze", tmp_path / "level.json", "--route", tmp_path / "route.csv", *flags
    )
    assert result["cells"] == 1500**2 - 500**2


def test_a_million_vertices_on_a_circle_that_a_wall_crosses(tmp_path):
    angles = (i * math.tau / 1e6 for i in range(10**6))
    ring = ", ".join(f"{math.cos(angle)} {math.sin(angle)}" for angle in angles)
    (tmp_path / "level.wkt").write_text(f"POLYGON (({ring}), (-2 -2, 2 -2, 2 -1e-7, -2 -1e-7))")
    (tmp_path / "route.csv").write_text("0,0.5\n")
    flags = ["--route", tmp_path / "route.csv"]
    (view,) = skulk_json("visibility", tmp_path / "level.wkt", *flags)["views"]
    assert view["area"] == pytest.approx(math.pi / 2)


def test_fifty_million_cells(tmp_path):
    flags = ["--step", 4, "--reach", 0.0105, "--cell", 0.0035, "--image", tmp_path / "map.png"]
    result = skulk_json("analyze", EXAMPLES / "warehouse.json", *flags, "--path-from", "36.5,3.1")
    assert result["cells"] > 50_000_000
    assert len(result["path"]["waypoints"]) == result["steps"]


def test_a_million_steps(tmp_path):
    (tmp_path / "route.csv").write_text("1,1\n10.99999,1\n")
    flags = ["--route", tmp_path / "route.csv", "--reach", 3]
    assert (
        skulk_json("analyze", EXAMPLES / "courtyard.wkt", *flags, "--step", 1e-5)["steps"] == 10**6
    )
    assert (
        "limit"
        in skulk("analyze", EXAMPLES / "courtyard.wkt", *flags, "--step", 9e-6, status=2).stderr
    )


def test_the_most_npcs_all_seen_by_the_most_observers(daemon):
    corners = [(x, y) for x in range(2, 48, 6) for y in range(2, 48, 6)]
    pillars = [{"polygon": rectangle(x, y, x + 2, y + 2)} for x, y in corners]
    hall = daemon.submit({"floors": [rectangle(0, 0, 48, 48)], "barriers": pillars})
    dice = random.Random(1)
    aisles = [(dice.uniform(1, 47), 6 * dice.randint(1, 7) + dice.random()) for _ in range(768)]
    request = match.TickRequest(
        level_id=hall.level.id,
        observers=[{"position": point(*at)} for at in aisles[:256]],
        npcs=[npc(str(at), *at, strategy="STRATEGY_MAX_SHADOW") for at in aisles[256:]],
        work_budget=10_000,
    )
    moves = daemon.matches.Tick(request).moves
    assert [(move.status, move.cut_short) for move in moves] == [
        (match.NPC_STATUS_SEEN, True)
    ] * 512
