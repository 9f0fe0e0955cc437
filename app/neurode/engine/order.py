"""The order in which a graph without loops is computed."""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from neurode.messages import listing
from neurode.model.activations import Step
from neurode.model.network import Network
from neurode.problems import Problem


def rivalries_of(network: Network) -> tuple[list[str], list[str]]:
    """The softmax neurons, and those that compete."""
    shares, rivals = network.having("softmax"), network.having("compete")
    if hidden := set(shares).difference(network.outputs):
        neuron = min(hidden, key=network.places.__getitem__)
        raise Problem("softmax_not_output", cells=[neuron], cell=neuron)
    if len({network.neurons[rival].combines for rival in rivals}) > 1:
        raise Problem("rivals_differ", cells=rivals)
    return shares, rivals


def _refuse_units(network: Network) -> None:
    """What only a network that settles can have."""
    if network.wiring.has_two_way:
        raise network.blame("two_way_needs_memory", int(network.wiring.two_way.argmax()))
    for name, neuron in network.neurons.items():
        if neuron.input or (isinstance(neuron.activation, Step) and neuron.activation.tie == "keep"):
            raise Problem("unit_needs_memory", cells=[name], cell=name)


def rounds_of(network: Network, rivalries: list[list[str]]) -> list[list[str]]:
    """The neurons of a rivalry need each other's net inputs, so they are sorted as one."""
    _refuse_units(network)
    leader = {neuron: neuron for neuron in network.neurons}
    leader |= {neuron: members[0] for members in rivalries for neuron in members}
    members: dict[str, list[str]] = defaultdict(list)
    for neuron, first in leader.items():
        members[first].append(neuron)
    wiring, ids = network.wiring, network.ids
    from_neuron = network.is_neuron[wiring.sources]
    inner = (from_neuron & ~wiring.delayed if wiring.has_delays else from_neuron).nonzero()[0]
    if not inner.size:
        return [[neuron for group in members.values() for neuron in group]] if members else []
    arrows = {
        (leader[ids[source]], leader[ids[target]]): synapse
        for synapse, source, target in zip(
            inner.tolist(), wiring.sources[inner].tolist(), wiring.targets[inner].tolist(), strict=True
        )
    }
    sorter: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(members, ()))
    for source, target in arrows:
        sorter.add(target, source)
    try:
        sorter.prepare()
    except CycleError as error:
        raise _loop(network, [arrows[pair] for pair in pairwise(error.args[1])]) from None
    rounds = []
    while ready := sorted(sorter.get_ready(), key=network.places.__getitem__):
        rounds.append([neuron for first in ready for neuron in members[first]])
        sorter.done(*ready)
    return rounds


def _loop(network: Network, synapses: list[int]) -> Problem:
    ends = [network.ends(synapse) for synapse in synapses]
    cells = list(dict.fromkeys(cell for pair in ends for cell in pair))
    if len(cells) > len(ends):
        return Problem("softmax_feeds_softmax", cells=cells, synapses=synapses, names=listing(cells))
    return Problem("loop", cells=cells, synapses=synapses, path=listing([*cells, cells[0]], " → "))
