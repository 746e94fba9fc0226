# SPDX-License-Identifier: Apache-2.0
"""What is too large for one gRPC message."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from google.protobuf.message import Message

from skulk.v1.common_pb2 import Chunk
from skulk.v1.level_pb2 import SubmitLevelRequest, SubmitLevelResponse, UploadLevelRequest

from ._errors import error_of
from ._stubs import Stubs

_CHUNK_BYTES = 1 << 20


class Piece(Protocol):
    @property
    def chunk(self) -> Chunk: ...


def split(message: Message) -> Iterator[Chunk]:
    data = message.SerializeToString()
    for start in range(0, max(len(data), 1), _CHUNK_BYTES):
        end = start + _CHUNK_BYTES
        yield Chunk(data=data[start:end], last=end >= len(data))


def join(pieces: Iterable[Piece]) -> bytes:
    chunks = [piece.chunk for piece in pieces]
    if not (chunks and chunks[-1].last):
        raise error_of("DATA_LOSS", "the server's reply is incomplete")
    return b"".join(chunk.data for chunk in chunks)


def upload_level(
    stubs: Stubs, request: SubmitLevelRequest, timeout: float | None = None
) -> SubmitLevelResponse:
    pieces = (UploadLevelRequest(chunk=chunk) for chunk in split(request))
    return stubs.levels.UploadLevel(pieces, timeout).submitted
