"""Agreeing with paper: rounding noise is a tie, while a truly tiny number is not."""

import numpy as np

from neurode.engine.jit import helper
from neurode.engine.machine import zero_where_less
from neurode.model.base import Floats

NOISE = 1e-12
_DENOMINATOR = 63e7
"""Of every number with up to seven decimals, and of thirds, sevenths and ninths."""


@helper
def settle(total: float, magnitude: float) -> float:
    """Return a sum, or 0 if it is only what rounding left of terms that cancel.

    `magnitude` is the sum of the terms' absolute values. Every comparison goes through here.
    It works on lanes as well as on floats.
    """
    settled: float = zero_where_less(total, abs(total), magnitude * NOISE)
    return settled


@helper
def settle_pair(total: float, term: float) -> float:
    """The same for a sum of two terms, given one of them. Two that cancel are of one size."""
    return settle(total, 2.0 * abs(term))


@helper
def excess(value: float, bound: float, magnitude: float) -> float:
    """How far a value, made of terms of this magnitude, lies above a bound. 0 is a tie."""
    return settle(value - bound, max(magnitude, abs(bound)))


@helper
def shed_noise(weights: Floats) -> None:
    """Put back each weight that rounding has nudged off a number that is exact on paper.

    Without this, the nudges of some ten thousand epochs add up to more than `NOISE`, and hide a tie.
    """
    for index in range(len(weights)):
        exact = np.rint(weights[index] * _DENOMINATOR) / _DENOMINATOR
        if excess(exact, weights[index], 0.0) == 0.0:
            weights[index] = exact
