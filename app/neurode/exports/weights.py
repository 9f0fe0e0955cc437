"""Every weight, as a matrix for each layer, for a spreadsheet."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from neurode.data.table import Value
from neurode.explain.markup import PLAIN
from neurode.exports.blocks import Block, blocks_as_csv
from neurode.exports.source import Source
from neurode.model.network import Network, Neuron
from neurode.model.scaling import terms_of
from neurode.model.topology import describe
from neurode.problems import refuse_above
from neurode.settings import LIMITS

_SYMBOLS = {"theta": "θ", "sigma": "σ"}


class _Feed(NamedTuple):
    """A column. Dummy cells are all alike, so each neuron's first bias is in the same one."""

    is_bias: bool
    is_delayed: bool
    place: int
    """The source's among the cells, or the bias's among its neuron's."""


def _arrows(network: Network) -> Iterator[tuple[int, _Feed, float]]:
    """Each with its target's place. A two-way synapse is two."""
    wiring, is_dummy, biases = network.wiring, network.is_dummy.tolist(), Counter[tuple[int, bool]]()
    parts = wiring.sources, wiring.targets, wiring.weights, wiring.delayed, wiring.two_way
    for source, target, weight, is_delayed, is_two_way in zip(
        *(part.tolist() for part in parts), strict=True
    ):
        place = biases[target, is_delayed] if is_dummy[source] else source
        biases[target, is_delayed] += is_dummy[source]
        yield target, _Feed(is_dummy[source], is_delayed, place), weight
        if is_two_way:
            yield source, _Feed(False, False, target), weight


def _constants_of(neuron: Neuron) -> dict[str, float]:
    """A threshold or a width, without which the weights would not give the neuron's value."""
    chosen = neuron.activation.model_dump(exclude_defaults=True)
    return {_SYMBOLS.get(name, name): value for name, value in chosen.items() if isinstance(value, float)}


def as_weights_csv(source: Source) -> bytes:
    """W has a row for each neuron, as in the page's Matrices. A cell is empty where there is no synapse."""
    setup = source.standing()
    network, setter = setup.network, source.setter(setup)
    layer_of = describe(network).layers
    layers: defaultdict[int, defaultdict[int, dict[_Feed, float]]] = defaultdict(lambda: defaultdict(dict))
    for target, feed, weight in _arrows(network):
        layers[layer_of[network.ids[target]]][target][feed] = weight
    feeds = {layer: sorted(set[_Feed]().union(*neurons.values())) for layer, neurons in layers.items()}
    refuse_above(
        LIMITS.max_reply_values,
        "export_too_large",
        sum(len(feeds[each]) * len(layers[each]) for each in layers),
    )

    def name_of(cell: str) -> str:
        return PLAIN.sign(setter.names.cell(cell))

    def head_of(feed: _Feed) -> str:
        name = setter.word("export.bias") if feed.is_bias else name_of(network.ids[feed.place])
        return f"{name}(t−1)" if feed.is_delayed else name

    def matrix_of(layer: int) -> Iterator[list[Value]]:
        constants = {place: _constants_of(network.neurons[network.ids[place]]) for place in layers[layer]}
        symbols = sorted(set[str]().union(*constants.values()))
        yield [setter.word("export.layer", layer=layer), *map(head_of, feeds[layer]), *symbols]
        for place, weights in sorted(layers[layer].items()):
            yield [
                name_of(network.ids[place]),
                *map(weights.get, feeds[layer]),
                *map(constants[place].get, symbols),
            ]

    blocks: list[Block] = [matrix_of(layer) for layer in sorted(layers)]
    if scales := {cell.id: cell.scale for cell in network.cells if cell.kind != "dummy" and cell.scale}:
        start, width, new_start, new_width = terms_of(list(scales.values()))
        slopes, shifts = new_width / width, new_start - start * new_width / width
        lines = zip(map(name_of, scales), slopes.tolist(), shifts.tolist(), strict=True)
        blocks.append([[setter.word("export.scaling"), "a", "b"], *lines])
    return blocks_as_csv(blocks, source.view)
