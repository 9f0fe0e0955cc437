"""The time that one call may spend computing."""

import math
from time import monotonic

from neurode.problems import Problem


class Deadline:
    def __init__(self, seconds: float = math.inf) -> None:
        self.seconds = seconds
        self._end = monotonic() + seconds

    @property
    def remaining(self) -> float:
        return max(0.0, self._end - monotonic())

    def enforce(self) -> None:
        """For work that has no useful partial result."""
        if not self.remaining:
            raise Problem("time_limit", seconds=self.seconds)


NEVER = Deadline()
