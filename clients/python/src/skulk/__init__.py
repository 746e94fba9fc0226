# SPDX-License-Identifier: Apache-2.0
"""The client of Skulk: `Client` for pipelines and notebooks, and `Match` for a game loop."""

from ._analysis import Analysis
from ._arrays import Crowd, Path, Plane, Polygon, View
from ._client import Client
from ._endpoint import Tls
from ._errors import (
    AccessError,
    Error,
    InvalidArgumentError,
    JobCancelledError,
    JobFailedError,
    NotFoundError,
    PreconditionError,
    ResourceExhaustedError,
    UnavailableError,
)
from ._level import Level
from ._match import Latest, Match
from ._stubs import Stubs

__all__ = [
    "AccessError",
    "Analysis",
    "Client",
    "Crowd",
    "Error",
    "InvalidArgumentError",
    "JobCancelledError",
    "JobFailedError",
    "Latest",
    "Level",
    "Match",
    "NotFoundError",
    "Path",
    "Plane",
    "Polygon",
    "PreconditionError",
    "ResourceExhaustedError",
    "Stubs",
    "Tls",
    "UnavailableError",
    "View",
]
