"""All that decides a run's numbers."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Any
from weakref import WeakKeyDictionary, finalize

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from neurode.engine.state import Schedule, Stage

_LARGE_BYTES = 16 * 1024
_digests: dict[int, bytes] = {}
"""Of the large arrays that are alive, by identity. Stages share them, and so do the runs on kept data."""
_stages = WeakKeyDictionary[Stage, bytes]()


def _digest_of_array(numbers: NDArray[Any]) -> bytes:
    if numbers.nbytes < _LARGE_BYTES:
        return numbers.tobytes()
    if id(numbers) not in _digests:
        _digests[id(numbers)] = sha256(np.ascontiguousarray(numbers).data).digest()
        finalize(numbers, _digests.pop, id(numbers), None)
    return _digests[id(numbers)]


def _digest_of(part: object) -> bytes:
    if isinstance(part, np.ndarray):
        return repr(part.shape).encode() + _digest_of_array(part)
    if isinstance(part, tuple):
        return b"(" + b"".join(map(_digest_of, part)) + b")"
    return repr(part).encode() + b","


def _digest_of_stage(stage: Stage) -> bytes:
    if (known := _stages.get(stage)) is None:
        network = stage.graph.network
        ends = network.ids, network.inputs, network.wiring.sources, network.wiring.targets, network.leaders
        work = [
            (each.examples, each.learning.options) if each else None
            for each in (stage, stage.test, stage.recall)
        ]
        parts = *ends, stage.first_step, stage.rule, stage.graph.arrays, stage.weights, *work
        known = _stages[stage] = sha256(_digest_of(parts)).digest()
    return known


@dataclass(frozen=True, eq=False)
class Plan:
    stages: list[Stage]
    schedule: Schedule

    @cached_property
    def fingerprint(self) -> bytes:
        """Moving a cell keeps it."""
        return sha256(b"".join([repr(self.schedule).encode(), *map(_digest_of_stage, self.stages)])).digest()
