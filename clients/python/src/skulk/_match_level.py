# SPDX-License-Identifier: Apache-2.0
"""A match's level, which is submitted whenever the server lacks it."""

import threading

from skulk.v1.level_pb2 import LevelDefinition, SubmitLevelRequest

from ._chunks import upload_level
from ._errors import Error, translated
from ._stubs import Stubs

_MOST_SILENCES = 64


class MatchLevel:
    def __init__(self, level: LevelDefinition | str, silence_seconds: float) -> None:
        # Empty until the server has said.
        self.id = level if isinstance(level, str) else ""
        self.definition = None if isinstance(level, str) else level
        self._is_missing = self.definition is not None
        self._silence_seconds = silence_seconds
        # For a submission. A large level may take longer than any tick.
        self._silences = 1
        self._turn = threading.Lock()

    def provide(self, stubs: Stubs) -> None:
        """Submits it unless the server is thought to have it."""
        with self._turn:
            if not self._is_missing:
                return
            request = SubmitLevelRequest(definition=self.definition)
            try:
                with translated():
                    reply = upload_level(stubs, request, self._silences * self._silence_seconds)
            except Error as error:
                if error.code == "DEADLINE_EXCEEDED":
                    self._silences = min(2 * self._silences, _MOST_SILENCES)
                raise
            self.id, self._is_missing = reply.level.id, False

    def note_missing(self, error: Error) -> bool:
        """Whether the error says that the level has gone, and `provide` will mend that."""
        has_gone = error.code == "NOT_FOUND" and error.message.startswith("level_id:")
        if not has_gone or self.definition is None:
            return False
        self._is_missing = True
        return True
