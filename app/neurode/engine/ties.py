"""Agreeing with paper: rounding noise is a tie, while a truly tiny number is not."""

from neurode.engine.jit import helper
from neurode.engine.machine import zero_where_less

NOISE = 1e-12


@helper
def settle(total: float, magnitude: float) -> float:
    """Return a sum, or 0 if it is only what rounding left of terms that cancel.

    `magnitude` is the sum of the terms' absolute values. Every comparison goes through here.
    It works on lanes as well as on floats.
    """
    settled: float = zero_where_less(total, abs(total), magnitude * NOISE)
    return settled


@helper
def excess(value: float, bound: float, magnitude: float) -> float:
    """How far a value, made of terms of this magnitude, lies above a bound. 0 is a tie."""
    return settle(value - bound, magnitude + abs(bound))
