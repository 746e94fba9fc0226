# SPDX-License-Identifier: Apache-2.0
"""An analysis: a job on the server, and then its results."""

import contextlib
import itertools
import math
import pathlib
import re
import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from skulk.v1 import analysis_pb2 as api
from skulk.v1 import report_pb2
from skulk.v1.findings_pb2 import Findings

from ._arrays import Crowd, Floats, Path, Plane, Point, crowd_of, path_of, plane_of
from ._chunks import join
from ._endpoint import FileName
from ._errors import (
    Error,
    JobCancelledError,
    JobFailedError,
    error_of,
    invalid,
    name_of_code,
    translated,
)
from ._messages import message_of, short_name
from ._progress import OnProgress, showing
from ._session import Patience, Session, each_of

_UNFINISHED = ("queued", "running")


class Analysis:
    """`job` is the server's account of it, as of the last `refresh`, `wait` or `cancel`.

    A strategy that is not given is optimal if the analysis has it, and otherwise its first.
    """

    def __init__(self, session: Session, job: api.Analysis) -> None:
        self._session = session
        self._analyses = session.stubs.analyses
        self._reports = session.stubs.reports
        self.job = job

    def __repr__(self) -> str:
        return f"<skulk.Analysis {self.id} {self.state}>"

    @property
    def id(self) -> str:
        return self.job.id

    @property
    def state(self) -> str:
        """One of "queued", "running", "succeeded", "failed" and "cancelled"."""
        return short_name(api.JobState.DESCRIPTOR, self.job.state)

    def refresh(self) -> "Analysis":
        request = api.GetAnalysisRequest(id=self.id)
        self.job = self._session.call(self._analyses.GetAnalysis, request).analysis
        return self

    def wait(
        self, *, progress: OnProgress | bool = True, timeout: float | None = None
    ) -> "Analysis":
        """Returns once it has succeeded. Ctrl-C and `TimeoutError` leave the job running."""
        with showing(progress) as show:
            self._watch(show, math.inf if timeout is None else time.monotonic() + timeout)
        if self.state == "cancelled":
            raise JobCancelledError("CANCELLED", f"analysis {self.id} was cancelled")
        if self.state == "failed":
            code, cause = name_of_code(self.job.failure.code), self.job.failure.message
            raise JobFailedError(code, f"analysis {self.id} failed: {cause}")
        return self

    def cancel(self) -> None:
        """Leaves one that has ended as it is."""
        request = api.CancelAnalysisRequest(id=self.id)
        self.job = self._session.call(self._analyses.CancelAnalysis, request).analysis

    def delete(self) -> None:
        """Stops it if it runs, and removes it with its results."""
        self._session.call(self._analyses.DeleteAnalysis, api.DeleteAnalysisRequest(id=self.id))

    def result(self) -> api.AnalysisResult:
        """Every figure and warning, with the lists of steps whole."""
        request = api.ReadResultRequest(id=self.id)
        replies = self._session.read(self._analyses.ReadResult, request)
        whole, *rest = (reply.result for reply in replies)
        for piece in rest:
            whole.hidden_area.extend(piece.hidden_area)
            for outcome, later in zip(whole.outcomes, piece.outcomes, strict=True):
                outcome.survivors.extend(later.survivors)
            for crowd, more in zip(whole.crowds, piece.crowds, strict=True):
                crowd.survivors.extend(more.survivors)
        return whole

    def findings(self) -> Findings:
        """The answers to the spec's questions."""
        request = api.ReadFindingsRequest(id=self.id)
        return Findings.FromString(join(self._session.read(self._analyses.ReadFindings, request)))

    def times(self) -> Floats:
        """Of each step, in seconds."""
        summary = self.job.summary if self.job.HasField("summary") else self.result()
        return np.arange(summary.steps, dtype=np.float64) * summary.step_seconds

    def curves(self) -> dict[str, NDArray[np.int64]]:
        """For each strategy, how many hiders have not been seen by each step."""
        return {
            short_name(api.Strategy.DESCRIPTOR, outcome.strategy): np.fromiter(
                outcome.survivors, np.int64
            )
            for outcome in self.result().outcomes
        }

    def survival(self, strategy: str | None = None) -> Plane:
        """For how many steps each start stays hidden. Zero where there is no start."""
        request = message_of(api.ReadSurvivalRequest, {"id": self.id, "strategy": strategy})
        replies = self._session.read(self._analyses.ReadSurvival, request)
        return plane_of(replies[0].grid, (reply.survival for reply in replies), np.int32)

    def map(self, kind: str, strategy: str | None = None) -> Plane:
        """Such as "spots" or "never_seen". Not a number where it says nothing."""
        request = message_of(api.ReadMapRequest, {"id": self.id, "map": kind, "strategy": strategy})
        replies = self._session.read(self._analyses.ReadMap, request)
        return plane_of(replies[0].grid, (reply.values for reply in replies), np.float32)

    def path(self, start: Point, strategy: str | None = None) -> Path:
        """The way that the hider from a start goes, for as long as it is hidden."""
        fields = {"id": self.id, "start": start, "strategy": strategy}
        replies = self._session.read(
            self._analyses.ReadPath, message_of(api.ReadPathRequest, fields)
        )
        return path_of([waypoint for reply in replies for waypoint in reply.waypoints])

    def crowd(self, rule: str) -> Crowd:
        """The path of every hider under a rule such as "forward" or "capacity"."""
        request = message_of(api.ReadCrowdRequest, {"id": self.id, "rule": rule})
        replies = self._session.read(self._analyses.ReadCrowd, request)
        paths = [path for reply in replies for path in reply.paths]
        return crowd_of(replies[0].grid, paths, self.times())

    def save_report(self, file: FileName, *, title: str = "") -> None:
        """As one HTML page."""
        request = report_pb2.RenderReportRequest(id=self.id, title=title)
        pathlib.Path(file).write_bytes(
            join(self._session.read(self._reports.RenderReport, request))
        )

    def save_map(
        self,
        file: FileName,
        kind: str = "survival",
        strategy: str | None = None,
        *,
        path: Path | Sequence[Point] | None = None,
        width: int | None = None,
    ) -> None:
        """As .png or .svg, with a hider's path on top if one is given."""
        fields = {"id": self.id, "format": _format_of(file), "width": width}
        line = path.points if isinstance(path, Path) else path
        subject = {"map": kind, "strategy": strategy, "path": line}
        request = message_of(api.RenderHeatMapRequest, {**fields, **subject})
        image = join(self._session.read(self._analyses.RenderHeatMap, request))
        pathlib.Path(file).write_bytes(image)

    def save_curves(self, file: FileName, *, width: int | None = None) -> None:
        """As .png or .svg."""
        fields = {"id": self.id, "format": _format_of(file), "width": width}
        request = message_of(report_pb2.RenderCurvesRequest, fields)
        pathlib.Path(file).write_bytes(
            join(self._session.read(self._reports.RenderCurves, request))
        )

    def save_tables(self, folder: FileName) -> list[pathlib.Path]:
        """As CSV. Returns the files."""
        request = report_pb2.ExportTablesRequest(id=self.id)
        replies = self._session.read(self._reports.ExportTables, request)
        pathlib.Path(folder).mkdir(parents=True, exist_ok=True)
        files = []
        for table, pieces in itertools.groupby(replies, lambda reply: reply.table):
            if not re.fullmatch(r"\w+", table):
                raise error_of("INTERNAL", f"the server named a table {table!r}")
            files.append(pathlib.Path(folder, f"{table}.csv"))
            files[-1].write_bytes(join(pieces))
        return files

    def _watch(self, show: OnProgress, deadline: float) -> None:
        patience = Patience(self._session.channel, self._session.patience_seconds)
        request = api.WatchAnalysisRequest(id=self.id)
        while self.state in _UNFINISHED:
            timeout = None if deadline == math.inf else max(deadline - time.monotonic(), 0)
            replies = self._analyses.WatchAnalysis(request, timeout)
            try:
                for reply in each_of(replies):
                    self.job = reply.analysis
                    patience.renew()
                    show(self.state, self.job.progress)
            except Error as error:
                if error.code == "DEADLINE_EXCEEDED" or time.monotonic() >= deadline:
                    raise TimeoutError(f"analysis {self.id} is still {self.state}") from None
                patience.bear(error)
                show("waiting", self.job.progress)
            finally:
                replies.cancel()

    def _abandon(self) -> None:
        """One brief try, for whoever pressed Ctrl-C will not wait for a server that is away."""
        with contextlib.suppress(Error), translated():
            request = api.CancelAnalysisRequest(id=self.id)
            self.job = self._analyses.CancelAnalysis(request, 5, wait_for_ready=True).analysis


def _format_of(file: FileName) -> str:
    suffix = pathlib.Path(file).suffix.lower()
    if suffix not in (".png", ".svg"):
        raise invalid(f"{file}: a picture's name must end in .png or .svg")
    return suffix[1:]
