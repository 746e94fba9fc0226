"""Other people's levels, read in place from $SKULK_CORPUS."""

import os
from pathlib import Path

import pytest
from harness import skulk_json

CORPUS = os.environ.get("SKULK_CORPUS")


@pytest.mark.skipif(not CORPUS, reason="SKULK_CORPUS is not set")
def test_each_map_has_the_area_of_its_open_tiles():
    maps = sorted(Path(CORPUS).glob("moving-ai/*.map"))
    assert maps
    for path in maps:
        tiles = path.read_text().split("map\n")[1]
        summary = skulk_json("level", "get", path)["level"]["summary"]
        assert summary["walkableArea"] == sum(map(tiles.count, ".GS")), path
        assert summary["openArea"] == sum(map(tiles.count, ".GSW")), path
