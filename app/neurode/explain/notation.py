"""What one textbook calls each cell, weight and quantity. `static/text/notation.ts` is the page's twin."""

import json
import re
from collections import Counter
from importlib.resources import files
from typing import Literal, NamedTuple

from neurode.explain.expressions import SYMBOLS, Quantity
from neurode.model.network import Cell, Network

Notation = Literal["plain", "lectureA", "lectureB", "hagan"]
_LETTERS: dict[str, dict[str, str]] = json.loads((files("neurode.explain") / "notations.json").read_bytes())
_GENERIC = {"sensor": r"x[0-9]+", "dummy": r"x0.*", "neuron": r"[yh][0-9_]*"}
_LONGEST_SUBSCRIPT = 6


class Sign(NamedTuple):
    """A name as it is printed: x₁ is base "x" with subscript "1"."""

    base: str
    sub: str = ""
    upright: bool = False
    """A word or a label, which is not set in italics."""
    time: int = 0

    @property
    def spoken(self) -> str:
        return self.base + self.sub


def _is_generic(cell: Cell) -> bool:
    return bool(re.fullmatch(_GENERIC[cell.kind], cell.id))


def _written(name: str) -> Sign:
    found = re.fullmatch(r"([^\W\d_])_?([0-9][0-9_]*)?", name)
    return Sign(found[1], (found[2] or "").replace("_", ",")) if found else Sign(name, upright=True)


class Names:
    def __init__(self, network: Network, notation: Notation = "plain", rule: str | None = None) -> None:
        self._network, self._notation, self._rule = network, notation, rule
        self._letters = _LETTERS[notation]
        self._is_layered = bool(network.is_neuron[network.wiring.sources].any())
        self._cells: dict[str, Sign] = {}
        self._numbers: dict[str, str] = {}
        """The number by which a cell appears in subscripts."""
        self._brief: dict[str, str] = {}
        """A label that is too long for a subscript gives way to the cell's usual name there."""
        sensors = [cell for cell in network.cells if cell.kind == "sensor"]
        renumbers = notation in ("lectureB", "hagan") or not all(map(_is_generic, sensors))
        for cell, usual in zip(network.cells, self._usual_signs(renumbers), strict=True):
            is_numbered = bool(re.fullmatch(_GENERIC["sensor"], cell.id))
            keeps_id = not _is_generic(cell) and not (renumbers and is_numbered)
            sign = _written(cell.id) if keeps_id and cell.kind == "neuron" and is_numbered else usual
            shown = _written(cell.label) if cell.label else _written(cell.id) if keeps_id else sign
            # A class called 7 would read as a number in a formula.
            if cell.label and re.fullmatch(r"[-−]?[0-9]+", cell.label):
                shown = sign._replace(sub=cell.label)
            is_long = len(shown.spoken) > _LONGEST_SUBSCRIPT * (1 if cell.label else 2)
            self._cells[cell.id], self._numbers[cell.id] = shown, sign.sub or "1"
            self._brief[cell.id] = (sign if is_long else shown).spoken

    def _usual_signs(self, renumbers: bool) -> list[Sign]:
        network, letters, counts = self._network, self._letters, Counter[str]()
        columns = {output: place for place, output in enumerate(network.outputs, 1)}
        signs = []
        for cell in network.cells:
            counts[cell.kind] += 1
            if cell.kind == "dummy":
                signs.append(Sign(letters["input"], "0"))
            elif cell.kind == "sensor":
                signs.append(Sign(letters["input"], str(counts["sensor"]) if renumbers else cell.id[1:]))
            elif self._notation == "lectureB":
                letter = letters["output" if cell.id in columns else "input"]
                signs.append(Sign(letter, str(len(network.sensors) + counts["neuron"])))
            elif cell.id in columns:
                signs.append(Sign(letters["output"], str(columns[cell.id]) if len(columns) > 1 else ""))
            else:
                counts["hidden"] += 1
                signs.append(Sign("h", str(counts["hidden"])))
        return signs

    def cell(self, cell_id: str) -> Sign:
        return self._cells.get(cell_id) or _written(cell_id)

    def _owner(self, neuron: str) -> str:
        """The subscript that says which neuron a net input, a target or a threshold belongs to."""
        is_numbered = self._notation == "lectureB"
        if len(self._network.neurons) == 1 or (not is_numbered and self._network.outputs == [neuron]):
            return ""
        return (self._brief if self._is_layered and not is_numbered else self._numbers).get(neuron, "")

    def weight(self, synapse: int) -> Sign:
        source, target = self._network.ends(synapse)
        start, end = self._numbers[source], self._owner(target)
        if self._notation == "hagan" and self._network.is_dummy[self._network.places[source]]:
            return Sign("b", end)
        # ART has bottom-up and top-down weights.
        base = ("b" if target in self._network.outputs else "t") if self._rule in ("art1", "art2") else "w"
        one, other = self.cell(source), self.cell(target)
        # Among units of one letter, the numbers say enough.
        if self._is_layered and one.base == other.base == "s":
            return Sign(base, f"{one.sub},{other.sub}")
        if self._is_layered and self._notation != "lectureB":
            return Sign(base, f"{self._brief[source]},{self._brief[target]}")
        if self._notation == "hagan":
            return Sign(base, f"{end or 1},{start}")
        pair = (end, start) if self._notation == "lectureA" else (start, end)
        return Sign(base, ("," if len(start + end) > 2 else "").join(pair) if end else start)

    def quantity(self, quantity: Quantity) -> Sign:
        return self._timeless(quantity)._replace(time=quantity.get("time", 0))

    def _timeless(self, quantity: Quantity) -> Sign:
        name, letters, cell = quantity["name"], self._letters, quantity.get("cell")
        sub = "" if cell is None else self._owner(cell)
        weight = self.weight(quantity["synapse"]) if "synapse" in quantity else Sign("w", "i")
        if name in ("value", "earlier") or (name == "state" and cell is not None):
            return self.cell(cell or "")
        special = {
            "weight": weight,
            "change": weight._replace(base=f"Δ{weight.base}"),
            "state": Sign("s", "i"),
            "other_state": Sign("s", "j"),
            "input": Sign(letters["input"], "i"),
            "first_rate": Sign(letters["rate"], "0"),
            "net": Sign(letters["net"], sub, len(letters["net"]) > 1),
            "target": Sign("y" if (self._notation, self._rule) == ("lectureA", "perceptron") else "t", sub),
            "theta": Sign("θ", sub, upright=True),
            "output": Sign(letters["output"]),
            "rate": Sign(letters["rate"]),
        }
        is_word = bool(re.search(r"^[a-z]{3,}$|^[‖⟨]", SYMBOLS[name]))
        return special.get(name) or Sign(SYMBOLS[name], weight.sub if "synapse" in quantity else sub, is_word)
