"""Which neurons' arithmetic a reply works out."""

from typing import Annotated

from pydantic import Field

from neurode.model.network import CellIds, Network
from neurode.problems import Problem, refuse_above
from neurode.settings import LIMITS

Explain = Annotated[
    bool | CellIds, Field(description="Work out the arithmetic: for all neurons, none, or those listed.")
]


def shown_neurons(explain: bool | list[str], networks: list[Network]) -> set[str]:
    neurons = {neuron for network in networks for neuron in network.neurons}
    if isinstance(explain, bool):
        return neurons if explain else set()
    for cell in explain:
        if cell not in neurons:
            raise Problem("unknown_neuron", cell=cell)
    return set(explain)


def check_trace_size(steps: int, networks: list[Network]) -> None:
    size = max(len(network.cells) + len(network.wiring.weights) for network in networks)
    refuse_above(LIMITS.max_trace_size // max(size, 1), "trace_too_long", steps)
