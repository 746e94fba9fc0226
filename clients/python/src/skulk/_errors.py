# SPDX-License-Identifier: Apache-2.0
"""What can go wrong, and which of it may pass."""

import contextlib
from collections.abc import Iterator

import grpc


class Error(Exception):
    """`code` names a gRPC status, such as "NOT_FOUND". `message` begins with the field at fault."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class InvalidArgumentError(Error, ValueError):
    """A bad value, key or file."""


class NotFoundError(Error, LookupError):
    """An unknown id, or a file that an import needs."""


class PreconditionError(Error):
    """An analysis has no result, a level has analyses, or an import needs a choice."""


class ResourceExhaustedError(Error):
    """Past a limit or a budget, or too much load."""


class AccessError(Error):
    """No valid token, or not its scope."""


class UnavailableError(Error):
    """The server is out of reach, or its store is."""


class JobFailedError(Error):
    """The analysis ran and failed."""


class JobCancelledError(Error):
    """The analysis was cancelled."""


_CLASSES: dict[str, type[Error]] = {
    "INVALID_ARGUMENT": InvalidArgumentError,
    "NOT_FOUND": NotFoundError,
    "FAILED_PRECONDITION": PreconditionError,
    "RESOURCE_EXHAUSTED": ResourceExhaustedError,
    "UNAUTHENTICATED": AccessError,
    "PERMISSION_DENIED": AccessError,
    "UNAVAILABLE": UnavailableError,
}


def error_of(code: str, message: str) -> Error:
    return _CLASSES.get(code, Error)(code, message)


def invalid(message: str) -> Error:
    return error_of("INVALID_ARGUMENT", message)


def name_of_code(number: int) -> str:
    return next((code.name for code in grpc.StatusCode if code.value[0] == number), "UNKNOWN")


@contextlib.contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as error:
        raise error_of(error.code().name, error.details() or "") from None


@contextlib.contextmanager
def on_a_channel_that_may_close() -> Iterator[None]:
    try:
        with translated():
            yield
    except Error:
        raise
    # grpcio's way of saying that it has, or that the call was cancelled.
    except ValueError as error:
        raise error_of("CANCELLED", str(error)) from None


def is_overload(error: Error) -> bool:
    """The code is also that of a request past a limit. The API promises these endings."""
    endings = ("again later", "try again", "slow down", "Threadpool Exhausted")
    return error.code == "RESOURCE_EXHAUSTED" and error.message.endswith(endings)


def may_pass(error: Error) -> bool:
    """Whether the same request may succeed later."""
    # gRPC gives any of these but ABORTED for a server that stops or freezes under a call.
    codes = ("ABORTED", "CANCELLED", "DEADLINE_EXCEEDED", "UNAVAILABLE", "UNKNOWN")
    return error.code in codes or is_overload(error)
