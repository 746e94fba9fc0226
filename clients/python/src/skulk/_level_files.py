# SPDX-License-Identifier: Apache-2.0
"""Gathers a level's file and those that it refers to."""

import os
import pathlib

from skulk.v1 import import_pb2 as api

from ._chunks import join, split
from ._endpoint import FileName
from ._errors import error_of
from ._messages import Fields, message_of
from ._session import Session


def gather(
    session: Session, file: FileName, root: FileName | None, options: Fields
) -> tuple[api.InspectFilesRequest, api.InspectFilesResponse]:
    """The server says which files are missing, until none of those is on the disk."""
    path = pathlib.Path(file)
    request = message_of(api.InspectFilesRequest, {"options": options})
    request.files.add(
        path=os.fsencode(path.name).decode(errors="replace"), content=path.read_bytes()
    )
    bounds = pathlib.Path(path.parent if root is None else root).resolve()
    while True:
        inspection = session.persist(lambda: _inspect(session, request))
        sent = {each.path for each in request.files}
        for name in set(inspection.missing_files) - sent:
            found = _find_in_any_case(path.parent, name)
            if not found.is_file():
                continue
            # Neither a file nor a server may have just anything on this disk sent.
            if not found.resolve().is_relative_to(bounds):
                advice = "to send it, give a folder that holds it as root"
                raise error_of("NOT_FOUND", f"it refers to {name!r}, outside {bounds}; {advice}")
            request.files.add(path=name, content=found.read_bytes())
        if len(request.files) == len(sent):
            return request, inspection


def _inspect(session: Session, request: api.InspectFilesRequest) -> api.InspectFilesResponse:
    pieces = (api.InspectUploadRequest(chunk=chunk) for chunk in split(request))
    return api.InspectFilesResponse.FromString(join(session.stubs.imports.InspectUpload(pieces)))


def _find_in_any_case(place: pathlib.Path, relative: str) -> pathlib.Path:
    """An editor on Windows or macOS may have written the path in another letter case."""
    for step in pathlib.PurePosixPath(relative).parts:
        if place.is_dir() and not (place / step).exists():
            step = next((name for name in os.listdir(place) if name.lower() == step.lower()), step)
        place /= step
    return place
