# SPDX-License-Identifier: Apache-2.0
"""Results as NumPy arrays. A list of points has the shape (n, 2)."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skulk.v1 import analysis_pb2, common_pb2, visibility_pb2

from ._errors import invalid

Floats = NDArray[np.float64]
Point = Sequence[float] | NDArray[Any] | common_pb2.Point


@dataclass(frozen=True, eq=False)
class Plane:
    """A value for each cell, as `values[row, column]`. Row 0 has the lowest y."""

    values: NDArray[Any]
    # The centres of the columns and of the rows.
    x: Floats
    y: Floats
    cell_size: float

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """The least and greatest x, then y: for `imshow(values, extent=extent, origin="lower")`."""
        half = self.cell_size / 2
        left, right, bottom, top = map(float, (*self.x[[0, -1]], *self.y[[0, -1]]))
        return left - half, right + half, bottom - half, top + half

    def at(self, x: float, y: float) -> float:
        """The value of the cell that holds a point."""
        left, right, bottom, top = self.extent
        if not (left <= x < right and bottom <= y < top):
            raise invalid(f"({x}, {y}) is off the grid, whose extent is {self.extent}")
        row = min(math.floor((y - bottom) / self.cell_size), len(self.y) - 1)
        column = min(math.floor((x - left) / self.cell_size), len(self.x) - 1)
        return float(self.values[row, column])


@dataclass(frozen=True, eq=False)
class Path:
    points: Floats
    times: Floats


@dataclass(frozen=True, eq=False)
class Crowd:
    # Of the shape (hiders, steps, 2). Not a number wherever a hider is not hidden.
    points: Floats
    times: Floats


@dataclass(frozen=True, eq=False)
class Polygon:
    outline: Floats
    holes: list[Floats]


@dataclass(frozen=True, eq=False)
class View:
    """What the observers see together at one step."""

    time: float
    # Where they are, and which way they face.
    observers: Floats
    headings: Floats
    area: float
    polygons: list[Polygon]
    # On request: the rest of the floor.
    shadows: list[Polygon]


def array_of(points: Iterable[common_pb2.Point]) -> Floats:
    return np.array([(point.x, point.y) for point in points], dtype=np.float64).reshape(-1, 2)


def centres_of(grid: analysis_pb2.Grid) -> tuple[Floats, Floats]:
    columns = np.arange(grid.columns, dtype=np.float64) + (grid.first_column + 0.5 + grid.shift.x)
    rows = np.arange(grid.rows, dtype=np.float64) + (grid.first_row + 0.5 + grid.shift.y)
    return columns * grid.cell_size, rows * grid.cell_size


def plane_of(grid: analysis_pb2.Grid, runs: Iterable[Sequence[float]], dtype: type[Any]) -> Plane:
    values = np.concatenate([np.fromiter(run, dtype, len(run)) for run in runs])
    x, y = centres_of(grid)
    return Plane(values.reshape(grid.rows, grid.columns), x, y, grid.cell_size)


def path_of(waypoints: Sequence[analysis_pb2.Waypoint]) -> Path:
    times = np.array([waypoint.time for waypoint in waypoints], dtype=np.float64)
    return Path(array_of(waypoint.position for waypoint in waypoints), times)


def crowd_of(
    grid: analysis_pb2.Grid, paths: Sequence[analysis_pb2.CrowdPath], times: Floats
) -> Crowd:
    x, y = centres_of(grid)
    hiders = max((path.hider + 1 for path in paths), default=0)
    points = np.full((hiders, len(times), 2), np.nan)
    for path in paths:
        rows, columns = np.divmod(np.fromiter(path.cells, np.int64), grid.columns)
        steps = slice(path.first_step, path.first_step + len(rows))
        points[path.hider, steps] = np.column_stack([x[columns], y[rows]])
    return Crowd(points, times)


def view_of(view: visibility_pb2.View) -> View:
    return View(
        time=view.time,
        observers=array_of(observer.position for observer in view.observers),
        headings=np.array([observer.heading for observer in view.observers], dtype=np.float64),
        area=view.area,
        polygons=[_polygon_of(polygon) for polygon in view.polygons],
        shadows=[_polygon_of(polygon) for polygon in view.shadows],
    )


def _polygon_of(polygon: common_pb2.Polygon) -> Polygon:
    return Polygon(array_of(polygon.outline.points), [array_of(h.points) for h in polygon.holes])
