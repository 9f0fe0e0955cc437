"""The textbook's arithmetic in exact fractions. It shares no code with the engine."""

import math
from fractions import Fraction


def exact(number):
    return Fraction(str(number))


def activate(activation, net):
    kind, theta = activation["kind"], exact(activation.get("theta", 0))
    if kind in ("threshold", "sign"):
        is_high = net > theta or (net == theta and activation.get("tie") == "high")
        return 1 if is_high else {"threshold": 0, "sign": -1}[kind]
    if kind == "band":
        return (net > theta) - (net < -theta)
    if kind == "piecewise":
        return min(max(net, exact(activation.get("low", 0))), exact(activation.get("high", 1)))
    smooth = {
        "linear": lambda: net,
        "relu": lambda: max(net, 0),
        "tanh": lambda: math.tanh(net),
        "sigmoid": lambda: 1 / (1 + math.exp(-net)),
        "bipolar_sigmoid": lambda: 2 / (1 + math.exp(-net)) - 1,
    }
    return Fraction(smooth[kind]())


def run_forward(network, weights, row):
    cells = {cell["id"]: cell for cell in network["cells"]}
    sensors = [name for name, cell in cells.items() if cell["kind"] == "sensor"]
    values = dict(zip(sensors, map(exact, row), strict=True))
    values |= {name: 1 for name, cell in cells.items() if cell["kind"] == "dummy"}
    nets = {}

    def value(name):
        if name not in values:
            arrows = zip(network["synapses"], weights, strict=True)
            nets[name] = sum(
                weight * value(arrow["source"]) for arrow, weight in arrows if arrow["target"] == name
            )
            values[name] = activate(cells[name]["activation"], nets[name])
        return values[name]

    for name in cells:
        value(name)
    return nets, values


def _factor_and_miss(rule, target, net, output):
    if rule["kind"] == "delta":
        return target - net, target - net
    if rule["kind"] == "hebb" or (rule.get("update") == "target" and output != target):
        return target, target - output
    return target - output, target - output


def run_training(document):
    """The steps as (nets, values, weights), and the error of each epoch."""
    network, rule, data, stop = (document[key] for key in ("network", "rule", "data", "stop"))
    weights = [exact(arrow["weight"]) for arrow in network["synapses"]]
    rows = list(zip(data["inputs"], data["targets"], strict=True))
    size = len(rows) if rule.get("batch_size") == "all" else rule.get("batch_size", 1)
    steps, errors = [], []
    while len(errors) < stop["epochs"] and (not errors or errors[-1] != stop.get("error", 0)):
        errors.append(0)
        for batch in (rows[start : start + size] for start in range(0, len(rows), size)):
            changes = [0] * len(weights)
            for row, targets in batch:
                nets, values = run_forward(network, weights, row)
                for output, target in zip(network["outputs"], map(exact, targets), strict=True):
                    factor, miss = _factor_and_miss(rule, target, nets[output], values[output])
                    errors[-1] += miss**2 / 2
                    for index, arrow in enumerate(network["synapses"]):
                        if arrow["target"] == output and not arrow.get("frozen"):
                            changes[index] += exact(rule["rate"]) * factor * values[arrow["source"]]
                steps.append((nets, values, weights))
            divisor = len(batch) if rule.get("reduction") == "mean" else 1
            weights = [
                weight + Fraction(change, divisor) for weight, change in zip(weights, changes, strict=True)
            ]
            steps[-1] = (nets, values, weights)
    return steps, errors
