# SPDX-License-Identifier: Apache-2.0
"""The types of gRPC's calls, which grpcio does not annotate. The generated stubs use them."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol, TypeAlias, TypeVar

Request = TypeVar("Request", contravariant=True)
Reply = TypeVar("Reply", covariant=True)
Metadata = Sequence[tuple[str, str | bytes]]
# A grpc.Channel.
Channel: TypeAlias = Any


class Replies(Iterator[Reply], Protocol[Reply]):
    def cancel(self) -> bool: ...


class UnaryUnary(Protocol[Request, Reply]):
    def __call__(
        self,
        request: Request,
        /,
        timeout: float | None = None,
        metadata: Metadata | None = None,
        *,
        wait_for_ready: bool | None = None,
    ) -> Reply: ...

    def future(
        self, request: Request, /, timeout: float | None = None, metadata: Metadata | None = None
    ) -> Any: ...


UnaryStream: TypeAlias = UnaryUnary[Request, Replies[Reply]]
StreamUnary: TypeAlias = UnaryUnary[Iterator[Request], Reply]
StreamStream: TypeAlias = UnaryUnary[Iterator[Request], Replies[Reply]]
