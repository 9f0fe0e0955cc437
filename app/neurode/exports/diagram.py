"""The diagram of a document, at rest or within a step."""

from contextlib import suppress
from typing import Any

import numpy as np

from neurode.drawing.frame import Frame
from neurode.drawing.look import LOOK
from neurode.drawing.marks import Picture
from neurode.drawing.scene import Scene
from neurode.exports.excerpt import Length, excerpt_of
from neurode.exports.neuron_maps import neuron_maps
from neurode.exports.source import Setup, Source
from neurode.model.base import Floats
from neurode.model.data import as_matrix
from neurode.operations.forward import ForwardRequest, forward
from neurode.operations.trace import TraceStep
from neurode.problems import Problem

_WEIGHT_NAMES = ("weight", "bottom_up", "top_down")


def _earlier_in(tree: Any) -> dict[str, float]:
    if not isinstance(tree, dict):
        return {}
    found = {tree["cell"]: tree["value"]} if tree.get("name") == "earlier" else {}
    return found | {cell: value for each in tree.get("args", []) for cell, value in _earlier_in(each).items()}


def frame_of(setup: Setup, step: TraceStep, shown: int | None = None) -> Frame:
    """After so many of the step's phases, or all of it."""
    (network, data, rule), phases = setup, step.get("phases", [])
    rows = (data.probes if data.probes and "probe" in step else data).inputs
    lines = [(number, line) for number, phase in enumerate(phases, 1) for line in phase["lines"]]
    frame = Frame(
        np.array(step["weights"]),
        np.array(step["weights_before"]),
        dict(zip(network.inputs, rows[step["example"]] if len(rows) else [], strict=False)),
        dict(step["values"]),
        dict(step["nets"]),
        dict(step["targets"]),
        dict(step.get("deltas", {})),
        active={line["cell"] for number, line in lines if number == shown},
    )
    if rule and rule.traits.get("settles"):
        # Only the net inputs that were just computed are up to date.
        frame.nets = {
            line["cell"]: line["result"]["value"] for _, line in lines if line["result"]["name"] == "net"
        }
    last_time = step["unrolled"][-1]["time"] if step.get("unrolled") else None
    for number, line in lines:
        name, cell = line["result"]["name"], line["cell"]
        frame.earlier |= (
            _earlier_in(line["expression"]) if name == "net" and network.wiring.has_delays else {}
        )
        if shown is None or number <= shown:
            continue
        if "was" in line:
            frame.values[cell] = line["was"]
        elif name in _WEIGHT_NAMES and line.get("assigns"):
            frame.weights[line["result"]["synapse"]] = frame.before[line["result"]["synapse"]]
        elif name != "delta" or line["result"].get("time") == last_time:
            by_name = {
                "net": frame.nets,
                "value": frame.values,
                "delta": frame.deltas,
                "error": frame.targets,
            }
            by_name.get(name, {}).pop(cell, None)
    return frame


def resting_frame(source: Source, setup: Setup, weights: Floats) -> Frame:
    """A forward pass on the view's inputs or row, or else on the first row, if the drawing can run."""
    (network, data, rule), view, frame = setup, source.view, Frame(weights, weights)
    if view.row is not None and view.row >= len(data.inputs):
        raise Problem("row_not_in_data", row=view.row, count=len(data.inputs))
    row = view.row or 0
    given = [view.inputs] if view.inputs else data.inputs[row : row + 1]
    if view.inputs or view.row is not None:
        as_matrix(given, network.inputs, "input")
    if rule and rule.traits.get("settles"):
        frame.values = dict(zip(network.inputs, view.inputs, strict=False))
        return frame
    with suppress(Problem):
        inputs = as_matrix(given if len(given) else [[0.0] * len(network.inputs)], network.inputs, "input")
        request = ForwardRequest.model_construct(
            network=network.with_weights(weights), inputs=inputs.tolist()
        )
        [result] = forward(request, source.deadline)["results"]
        frame.inputs = dict(zip(network.inputs, inputs[0].tolist(), strict=True))
        frame.values, frame.nets = result["values"], result["nets"]
        frame.earlier = dict.fromkeys(network.neurons, 0.0)
        # Targets in the data's units cannot stand beside scaled outputs.
        has_targets = not rule or rule.target_columns(network) == network.outputs
        if has_targets and not view.inputs and row < len(data.targets) and not any(network.target_scales):
            frame.targets = dict(zip(network.outputs, map(float, data.targets[row]), strict=False))
    return frame


def _is_trained_on_data(setup: Setup) -> bool:
    network = setup.network
    return len(setup.data.inputs) > LOOK["mostRowsOnPaper"] and len(network.neurons) > len(network.outputs)


def scene_of(source: Source, setup: Setup) -> Scene:
    focus = source.view.neuron if source.view.neuron in setup.network.neurons else None
    is_split, is_brief = source.view.neurons != "named", _is_trained_on_data(setup)
    return Scene(setup.network, source.setter(setup), focus, is_split=is_split, is_brief=is_brief)


def diagram_of(source: Source) -> Picture:
    if source.view.step == "end" and source.document.rule and source.document.rule.traits.get("settles"):
        # Its result is the state of its units, which only a step has.
        source = source.showing(step=source.run.finish(source.deadline).steps)
        source.deadline.enforce()
    view = source.view
    setup, weights = source.weights_at(view.step)
    if view.structure_only:
        return scene_of(source.showing(neurons="named"), setup).picture(Frame(weights, weights))
    if isinstance(view.step, int) and view.step and view.row is None and not view.inputs:
        within = source.showing(start=view.step - 1, count=1)
        [(setup, [step], _)] = excerpt_of(within, Length(1, 1), explains=True, finds_end=False).stretches
        frame = frame_of(setup, step, view.phase)
    else:
        frame = resting_frame(source, setup, weights)
    has_pixels = any(cell.pixel for cell in setup.network.cells)
    if view.neurons == "map" or (view.neurons == "auto" and _is_trained_on_data(setup) and not has_pixels):
        with suppress(Problem):
            frame.maps = neuron_maps(setup.network.with_weights(frame.weights), setup.data)
    return scene_of(source, setup).picture(frame)
