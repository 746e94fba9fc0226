# SPDX-License-Identifier: Apache-2.0
"""A level on the server, and what can be asked of it."""

import uuid
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from skulk.v1 import level_pb2, visibility_pb2
from skulk.v1.analysis_pb2 import AnalysisSpec, CreateAnalysisRequest
from skulk.v1.match_pb2 import FindCoverRequest, FindCoverResponse, Npc, TickObserver
from skulk.v1.scenario_pb2 import Scenario

from ._analysis import Analysis
from ._arrays import Point, View, view_of
from ._chunks import join
from ._errors import invalid
from ._messages import Fields, message_of
from ._progress import OnProgress
from ._session import Session, each_of

_LINES_IN_CALL = 100_000


class Level:
    """`remarks` says what an import guessed, assumed or left out."""

    def __init__(
        self, session: Session, level: level_pb2.Level, remarks: Iterable[str] = ()
    ) -> None:
        self._session = session
        self._stubs = session.stubs
        self.id = level.id
        self.name = level.name
        self.labels = dict(level.labels)
        self.summary = level.summary
        self.remarks = list(remarks)

    def __repr__(self) -> str:
        return f"<skulk.Level {self.id[:12]} {self.name!r}>"

    def details(self) -> level_pb2.LevelDetails:
        """Its switches, routes, points and regions, and what was mended or looks wrong."""
        request = level_pb2.GetLevelRequest(id=self.id)
        return self._session.call(self._stubs.levels.GetLevel, request).details

    def definition(self) -> level_pb2.LevelDefinition:
        request = level_pb2.DownloadLevelRequest(id=self.id)
        pieces = self._session.read(self._stubs.levels.DownloadLevel, request)
        return level_pb2.LevelDefinition.FromString(join(pieces))

    def delete(self, *, force: bool = False) -> None:
        """With `force`, its analyses go too."""
        request = level_pb2.DeleteLevelRequest(id=self.id, force=force)
        self._session.call(self._stubs.levels.DeleteLevel, request)

    def view(
        self,
        position: Point,
        *,
        heading: float = 0,
        field_of_view: float | None = None,
        range: float | None = None,
        switches: Mapping[str, bool] | None = None,
        stance: str | None = None,
        with_shadows: bool = False,
    ) -> View:
        """What one observer sees. The stance is that of whoever might be seen."""
        cone = {"field_of_view": field_of_view, "range": range}
        patrol = {"route": [position], "headings": [heading], "cone": cone}
        scenario = {"patrols": [patrol], "switches": switches}
        (view,) = self._session.persist(
            lambda: list(self.views(scenario, stance=stance, with_shadows=with_shadows))
        )
        return view

    def views(
        self, scenario: Scenario | Fields, *, stance: str | None = None, with_shadows: bool = False
    ) -> Iterator[View]:
        """What the patrols see at each step, as the server works it out."""
        fields = {"scenario": scenario, "stance": stance, "with_shadows": with_shadows}
        request = message_of(visibility_pb2.StreamViewsRequest, {"level_id": self.id, **fields})
        pieces = []
        for reply in each_of(self._stubs.visibility.StreamViews(request)):
            if reply.HasField("view"):
                yield view_of(reply.view)
                continue
            pieces.append(reply)
            if reply.chunk.last:
                yield view_of(visibility_pb2.View.FromString(join(pieces)))
                pieces.clear()

    def sees(
        self,
        observers: ArrayLike,
        targets: ArrayLike,
        *,
        heading: float = 0,
        field_of_view: float | None = None,
        range: float | None = None,
        switches: Mapping[str, bool] | None = None,
        stance: str | None = None,
    ) -> NDArray[np.bool_]:
        """Whether each observer sees its target. The two arrays of points are broadcast."""
        ends = _paired(observers, targets)
        cone = {"field_of_view": field_of_view, "range": range}
        usual = {"observer": {"heading": heading, "cone": cone}, "stance": stance}
        model = message_of(visibility_pb2.SightLine, usual)
        lines = ends.reshape(-1, 4)
        seen: list[bool] = []
        while len(seen) < len(lines):
            fields = {"level_id": self.id, "switches": switches}
            request = message_of(visibility_pb2.CheckLinesOfSightRequest, fields)
            eye, target = model.observer.position, model.target
            for numbers in lines[len(seen) :][:_LINES_IN_CALL].tolist():
                eye.x, eye.y, target.x, target.y = numbers
                request.lines.append(model)
            seen += self._session.call(self._stubs.visibility.CheckLinesOfSight, request).seen
        return np.array(seen, dtype=np.bool_).reshape(ends.shape[:-1])

    def find_cover(
        self, npc: Npc | Fields, observers: Iterable[TickObserver | Fields], **options: Any
    ) -> FindCoverResponse:
        """The best spots for an NPC. The options are `FindCoverRequest`'s other fields."""
        fields = {**options, "level_id": self.id, "npc": npc, "observers": observers}
        return self._session.call(
            self._stubs.matches.FindCover, message_of(FindCoverRequest, fields)
        )

    def start_analysis(
        self,
        spec: AnalysisSpec | Fields,
        *,
        labels: Mapping[str, str] | None = None,
        priority: int = 0,
        request_id: str | None = None,
    ) -> Analysis:
        """Queues it. The same request under the same `request_id` gives the same analysis."""
        job = {"labels": labels, "priority": priority, "request_id": request_id or uuid.uuid4().hex}
        request = message_of(CreateAnalysisRequest, {"level_id": self.id, "spec": spec, **job})
        reply = self._session.call(self._stubs.analyses.CreateAnalysis, request)
        return Analysis(self._session, reply.analysis)

    def analyze(
        self,
        spec: AnalysisSpec | Fields,
        *,
        labels: Mapping[str, str] | None = None,
        priority: int = 0,
        progress: OnProgress | bool = True,
    ) -> Analysis:
        """Starts an analysis and waits for it. Ctrl-C cancels it."""
        analysis = self.start_analysis(spec, labels=labels, priority=priority)
        try:
            return analysis.wait(progress=progress)
        except KeyboardInterrupt:
            analysis._abandon()
            raise


def _paired(observers: ArrayLike, targets: ArrayLike) -> NDArray[np.float64]:
    ends = np.asarray(observers, dtype=np.float64), np.asarray(targets, dtype=np.float64)
    for name, points in zip(("observers", "targets"), ends, strict=True):
        if points.shape[-1:] != (2,):
            raise invalid(f"{name}: got the shape {points.shape}; its last axis must be (x, y)")
    try:
        return np.concatenate(np.broadcast_arrays(*ends), axis=-1)
    except ValueError:
        shapes = f"the shape {ends[1].shape} does not go with the observers' {ends[0].shape}"
        raise invalid(f"targets: {shapes}") from None
