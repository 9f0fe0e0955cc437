"""Activation functions, compiled."""

import math
from typing import NamedTuple

from neurode.engine import lane_maths  # noqa: F401 (teaches math.exp and math.tanh to take lanes)
from neurode.engine.jit import helper
from neurode.engine.machine import offset, pointer, where_positive
from neurode.engine.ties import excess
from neurode.model.activations import OUTPUT_LEVELS, Activation, Band, Gaussian, Piecewise, Shunting, Step
from neurode.model.base import Floats
from neurode.model.network import Neuron

STEPPED, PIECEWISE, SATURATING, COMPETE, SHUNTING = range(5)
LINEAR, RELU, TANH, SIGMOID, BIPOLAR_SIGMOID, GAUSSIAN, SOFTMAX = range(5, 12)
SUM, DISTANCE, SQUARED_DISTANCE, ROOT_OF_SQUARES, SHUNTED = range(5)
_COMBINATIONS = {
    "distance": DISTANCE,
    "squared_distance": SQUARED_DISTANCE,
    "root_of_squares": ROOT_OF_SQUARES,
}
_PLAIN_CODES = {
    "saturating": SATURATING,
    "compete": COMPETE,
    "linear": LINEAR,
    "relu": RELU,
    "tanh": TANH,
    "sigmoid": SIGMOID,
    "bipolar_sigmoid": BIPOLAR_SIGMOID,
    "softmax": SOFTMAX,
}
_LARGEST_SAFE_EXPONENT = 300.0


class Shape(NamedTuple):
    """An activation as kernels take it. The edges are where a stepped or clipped function bends."""

    code: float
    lower_edge: float = 0.0
    upper_edge: float = 0.0
    low: float = 0.0
    """A stepped function's value below its lower edge. Above the upper edge it is 1."""
    middle: float = 0.0
    """Its value on and between the edges, where NaN keeps the state.

    For a Gaussian, the factor in e^(−factor·net²). For an S-cell, the selectivity.
    """
    combination: float = SUM


def encode(neuron: Neuron) -> Shape:
    shape = _shape_of(neuron.activation)
    return shape if neuron.combines == "sum" else shape._replace(combination=_COMBINATIONS[neuron.combines])


def _shape_of(activation: Activation) -> Shape:
    match activation:
        case Step():
            low, high = OUTPUT_LEVELS[activation.kind]
            on_edge = {"low": low, "high": high, "keep": math.nan}[activation.tie]
            return Shape(STEPPED, activation.theta, activation.theta, low, on_edge)
        case Shunting():
            return Shape(SHUNTING, middle=activation.selectivity, combination=SHUNTED)
        case Band():
            return Shape(STEPPED, -activation.theta, activation.theta, low=-1.0, middle=0.0)
        case Piecewise():
            return Shape(PIECEWISE, activation.low, activation.high)
        case Gaussian():
            return Shape(GAUSSIAN, middle=1 / (2 * activation.sigma**2) if activation.sigma else 1.0)
        case _:
            return Shape(_PLAIN_CODES[activation.kind])


@helper
def shape_at(shapes: Floats, slot: int) -> Shape:
    row = offset(pointer(shapes), slot * shapes.shape[1])
    return Shape(row[0], row[1], row[2], row[3], row[4], row[5])


@helper
def level(shape: Shape, above: float, below: float) -> float:
    """A stepped function's value, from how far the net input lies over its upper and its lower edge."""
    value = 1.0 if above > 0.0 else shape.middle
    return shape.low if below < 0.0 else value


@helper
def stepped(shape: Shape, net: float, magnitude: float) -> tuple[float, float]:
    """`activate` for threshold, sign and band."""
    above, below = excess(net, shape.upper_edge, magnitude), excess(net, shape.lower_edge, magnitude)
    net = shape.upper_edge if above == 0.0 else net
    return shape.lower_edge if below == 0.0 else net, level(shape, above, below)


@helper
def unactivated(shape: Shape, net: float, magnitude: float) -> tuple[float, float]:
    """Stands in for `activate` where the value is not needed."""
    return net, net


@helper
def activate(shape: Shape, net: float, magnitude: float) -> tuple[float, float]:
    """Return the net input and the value. A net input that ties with a step's edge becomes that edge."""
    code = shape.code
    if code == STEPPED:
        return stepped(shape, net, magnitude)
    if code == PIECEWISE:
        if excess(net, shape.lower_edge, magnitude) <= 0.0:
            return net, shape.lower_edge
        return net, shape.upper_edge if excess(net, shape.upper_edge, magnitude) >= 0.0 else net
    if code == SATURATING:
        return net, net / (1.0 + net) if net > 0.0 else 0.0
    return net, smooth(shape, net)


@helper
def smooth(shape: Shape, net: float) -> float:
    """An activation without edges, for a float or for lanes. Softmax and competition are left."""
    code = shape.code
    if code == RELU:
        positive: float = where_positive(net, net)
        return positive
    if code == TANH:
        return math.tanh(net)
    if code == SIGMOID:
        return 1.0 / (1.0 + math.exp(-1.0 * net))
    if code == BIPOLAR_SIGMOID:
        # Equal to 2/(1 + e^-s) - 1, without its loss of digits near 0.
        return math.tanh(0.5 * net)
    if code == GAUSSIAN:
        return math.exp(-shape.middle * (net * net))
    return net


@helper
def pulled(shape: Shape, pull: float, net: float, value: float) -> float:
    """A pull on the value times the slope, for floats or lanes. At a corner, and for softmax, it is 0."""
    code, result = shape.code, pull * 0.0
    if code == SIGMOID:
        result = pull * (value * (1.0 - value))
    elif code == TANH:
        result = pull * (1.0 - value * value)
    elif code == BIPOLAR_SIGMOID:
        result = pull * (0.5 * (1.0 + value) * (1.0 - value))
    elif code == GAUSSIAN:
        result = pull * (-2.0 * shape.middle * net * value)
    elif code == RELU:
        result = where_positive(value, pull)
    elif code == PIECEWISE:
        result = where_positive(value - shape.lower_edge, where_positive(shape.upper_edge - value, pull))
    elif code == LINEAR:
        result = pull
    return result


@helper
def softmax(values: Floats) -> tuple[float, float]:
    """Turn net inputs into shares in place. Return the exponents' shift and the denominator."""
    largest = values[0]
    for index in range(len(values)):
        largest = values[index] if values[index] > largest else largest
    # Textbooks do not shift, so shift only where e^net would leave the range of a double.
    shift = largest if abs(largest) > _LARGEST_SAFE_EXPONENT else 0.0
    total = 0.0
    for index in range(len(values)):
        values[index] = math.exp(values[index] - shift)
        total += values[index]
    for index in range(len(values)):
        values[index] /= total
    return shift, total
