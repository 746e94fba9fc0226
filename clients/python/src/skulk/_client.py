# SPDX-License-Identifier: Apache-2.0
"""A connection for pipelines and notebooks."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from skulk.v1 import analysis_pb2, import_pb2, level_pb2

from ._analysis import Analysis
from ._chunks import split, upload_level
from ._endpoint import Endpoint, FileName, Tls
from ._errors import Error, error_of, invalid
from ._level import Level
from ._level_files import gather
from ._messages import Fields, message_of
from ._session import Session


class Client:
    """Its calls block. Once it has reached the server, they wait up to `patience_seconds` for one
    that restarts or is overloaded. Threads may share it.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        token: str | None = None,
        tls: Tls | None = None,
        patience_seconds: float = 60,
    ) -> None:
        if not patience_seconds >= 0:
            raise invalid(f"patience_seconds: got {patience_seconds}; it may not be negative")
        self._session = Session(Endpoint(address, token, tls), patience_seconds)
        self.stubs = self._session.stubs

    def __repr__(self) -> str:
        return f"<skulk.Client {self._session.address}>"

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._session.channel.close()

    def submit_level(
        self,
        definition: level_pb2.LevelDefinition | Fields,
        *,
        name: str = "",
        labels: Mapping[str, str] | None = None,
    ) -> Level:
        fields = {"definition": definition, "name": name, "labels": labels}
        request = message_of(level_pb2.SubmitLevelRequest, fields)
        submitted = self._session.persist(lambda: upload_level(self.stubs, request))
        return Level(self._session, submitted.level)

    def import_level(
        self,
        file: FileName,
        *,
        name: str = "",
        labels: Mapping[str, str] | None = None,
        root: FileName | None = None,
        **options: Any,
    ) -> Level:
        """From a file of any format that the server reads, with `ImportOptions`' fields.

        The files that it refers to go with it, if they are within `root`: its folder unless given.
        """
        request = message_of(import_pb2.ImportFilesRequest, {"name": name, "labels": labels})
        with _naming(file):
            source, _ = gather(self._session, file, root, options)
            request.files.extend(source.files)
            request.options.CopyFrom(source.options)
            pieces = [import_pb2.ImportUploadRequest(chunk=chunk) for chunk in split(request)]
            reply = self._session.persist(lambda: self.stubs.imports.ImportUpload(iter(pieces)))
        return Level(self._session, reply.imported.submitted.level, reply.imported.remarks)

    def inspect_file(
        self, file: FileName, *, root: FileName | None = None, **options: Any
    ) -> import_pb2.InspectFilesResponse:
        """What a file holds, and what `import_level` would make of it. Nothing is stored."""
        with _naming(file):
            return gather(self._session, file, root, options)[1]

    def level(self, id: str) -> Level:
        reply = self._session.call(self.stubs.levels.GetLevel, level_pb2.GetLevelRequest(id=id))
        return Level(self._session, reply.level)

    def levels(self, *, labels: Mapping[str, str] | None = None) -> list[Level]:
        """Those with all these labels, newest first."""
        request = message_of(level_pb2.ListLevelsRequest, {"labels": labels})
        pages = self._session.pages(self.stubs.levels.ListLevels, request)
        return [Level(self._session, level) for page in pages for level in page.levels]

    def analysis(self, id: str) -> Analysis:
        return Analysis(self._session, analysis_pb2.Analysis(id=id)).refresh()

    def analyses(
        self,
        *,
        level: Level | str | None = None,
        state: str | None = None,
        labels: Mapping[str, str] | None = None,
    ) -> list[Analysis]:
        """Those that match all that is given, newest first."""
        level_id = level.id if isinstance(level, Level) else level
        fields = {"level_id": level_id, "state": state, "labels": labels}
        request = message_of(analysis_pb2.ListAnalysesRequest, fields)
        pages = self._session.pages(self.stubs.analyses.ListAnalyses, request)
        return [Analysis(self._session, job) for page in pages for job in page.analyses]


@contextlib.contextmanager
def _naming(file: FileName) -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise error_of(error.code, f"{file}: {error}") from None
