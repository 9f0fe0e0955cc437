"""Times rivals side by side."""

from collections.abc import Callable
from statistics import median
from time import perf_counter

_SECONDS = 1.5
_FEWEST_ROUNDS = 5


def race(*rivals: Callable[[], object]) -> list[float]:
    """Each rival's median seconds. They take turns, so a busy machine slows all of them alike."""
    times: list[list[float]] = [[] for _ in rivals]
    began = perf_counter()
    while len(times[0]) < _FEWEST_ROUNDS or perf_counter() - began < _SECONDS:
        for rival, taken in zip(rivals, times, strict=True):
            start = perf_counter()
            rival()
            taken.append(perf_counter() - start)
    return [median(taken) for taken in times]
