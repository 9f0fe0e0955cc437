"""exp and tanh on eight numbers at once, to within two units in the last place.

The C library takes one number at a time, which is most of a small network's training time.
"""

import math
from typing import Any

from numba.extending import overload

from neurode.engine.jit import helper
from neurode.engine.machine import LANES_TYPE, Lanes, clip, fused, power_of_two, rounded, spread

_LOG2_E = 1 / math.log(2)
_LN2_HIGH = float.fromhex("0x1.62e42feep-1")
_LN2_LOW = float.fromhex("0x1.a39ef35793c76p-33")
"""ln 2 in two parts, the first short enough that its whole multiples are exact."""
_TAYLOR = tuple(1 / math.factorial(power) for power in range(13, 1, -1))
_EXPONENT_RANGE = 708.0
_TANH_IS_ONE = 20.0


@helper
def _split_exp(exponent: Lanes) -> tuple[Lanes, Lanes]:
    """A power of two p and a small q, with e^exponent = p·(1 + q)."""
    twos = rounded(exponent * _LOG2_E)
    rest = fused(twos, -_LN2_LOW, fused(twos, -_LN2_HIGH, exponent))
    # Two chains of half the length, since each link waits for the one before.
    square, odd, even = rest * rest, spread(_TAYLOR[0]), spread(_TAYLOR[1])
    for term in range(2, len(_TAYLOR), 2):
        odd, even = fused(odd, square, _TAYLOR[term]), fused(even, square, _TAYLOR[term + 1])
    return power_of_two(twos), fused(fused(odd, rest, even), square, rest)


def _exp(exponent: Lanes) -> Lanes:
    power, small = _split_exp(clip(exponent, -_EXPONENT_RANGE, _EXPONENT_RANGE))
    return fused(power, small, power)


def _tanh(net: Lanes) -> Lanes:
    power, small = _split_exp(clip(net, -_TANH_IS_ONE, _TANH_IS_ONE) * 2.0)
    grown = fused(power, small, power - 1.0)
    return grown / (grown + 2.0)


def _exp_on_lanes(exponent: Any) -> Any:
    return _exp if exponent == LANES_TYPE else None


def _tanh_on_lanes(net: Any) -> Any:
    return _tanh if net == LANES_TYPE else None


for _function, _typer in (math.exp, _exp_on_lanes), (math.tanh, _tanh_on_lanes):
    overload(_function, jit_options={"forceinline": True, "_nrt": False})(_typer)
