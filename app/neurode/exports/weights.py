"""Every weight, as a matrix for each layer, for a spreadsheet."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from neurode.data.download import as_csv
from neurode.data.table import Value
from neurode.explain.markup import PLAIN
from neurode.explain.numbers import without_noise
from neurode.exports.source import Source
from neurode.model.network import Network
from neurode.model.topology import describe
from neurode.problems import refuse_above
from neurode.settings import LIMITS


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


def as_weights_csv(source: Source) -> bytes:
    """W has a row for each neuron, as in the page's Matrices. A cell is empty where there is no synapse."""
    setup = source.standing()
    network, setter = setup.network, source.setter(setup)
    layer_of = describe(network).layers
    layers: defaultdict[int, defaultdict[int, dict[_Feed, float]]] = defaultdict(lambda: defaultdict(dict))
    for target, feed, weight in _arrows(network):
        layers[layer_of[network.ids[target]]][target][feed] = without_noise(weight)
    feeds = {layer: sorted(set[_Feed]().union(*neurons.values())) for layer, neurons in layers.items()}
    refuse_above(
        LIMITS.max_reply_values,
        "export_too_large",
        sum(len(feeds[each]) * len(layers[each]) for each in layers),
    )

    def head_of(feed: _Feed) -> str:
        sign = setter.names.cell(network.ids[feed.place])
        name = setter.word("export.bias") if feed.is_bias else PLAIN.sign(sign)
        return f"{name}(t−1)" if feed.is_delayed else name

    rows: list[list[Value]] = []
    for layer, neurons in sorted(layers.items()):
        rows += [[], [setter.word("export.layer", layer=layer), *map(head_of, feeds[layer])]]
        rows += [
            [PLAIN.sign(setter.names.cell(network.ids[place])), *map(weights.get, feeds[layer])]
            for place, weights in sorted(neurons.items())
        ]
    return as_csv(rows[1:], source.view.style.mark == ",")
