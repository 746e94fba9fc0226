# SPDX-License-Identifier: Apache-2.0
"""How long to wait before trying again."""

import random

_FIRST_SECONDS = 0.05
_LONGEST_SECONDS = 2.0


class Backoff:
    """No wait at first. Jittered, so that a server's clients do not all come back at once."""

    def __init__(self) -> None:
        self._seconds = 0.0
        # The game may have seeded the shared one.
        self._dice = random.Random()

    def next(self) -> float:
        seconds = self._seconds
        self._seconds = min(max(2 * seconds, _FIRST_SECONDS), _LONGEST_SECONDS)
        return seconds * self._dice.uniform(0.5, 1)

    def reset(self) -> None:
        self._seconds = 0
