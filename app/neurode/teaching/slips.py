"""The usual slips, each as a rewriting of the formulas in which it is made."""

from collections.abc import Callable
from typing import Any, NamedTuple

from neurode.explain.expressions import apply
from neurode.model.network import Network
from neurode.teaching.workings import Key, Working, key_of, quantities_in, rewritten


class Place(NamedTuple):
    """Where a slip is tried."""

    working: Working
    step: list[Working]
    network: Network


class First(NamedTuple):
    """A link to the value that something had when the sheet began."""

    key: Key


Rewriting = Callable[[Any, Place], Any]
SLIPS: dict[str, tuple[tuple[str, ...], Rewriting]] = {}
"""The likelier first, each with the phases in which it happens."""
_LEARNING = ("update", "accumulate", "store")


def _slip(*phases: str) -> Callable[[Rewriting], Rewriting]:
    def note(rewriting: Rewriting) -> Rewriting:
        SLIPS[rewriting.__name__] = phases, rewriting
        return rewriting

    return note


def _name(part: Any) -> str:
    return key_of(part).name if isinstance(part, dict) and "name" in part else ""  # type: ignore[arg-type]


def _is_dummy(cell: Any, network: Network) -> bool:
    return cell in network.places and bool(network.is_dummy[network.places[cell]])


def _swapped(part: Any, first: str) -> Any:
    is_its = part.get("op") == "subtract" and _name(part["args"][0]) == first
    return part | {"args": part["args"][::-1]} if is_its else None


@_slip("sum")
def forgot_bias(part: Any, place: Place) -> Any:
    return 0 if _is_dummy(part.get("cell"), place.network) else None


@_slip("activate")
def tie_taken_high(part: Any, _: Place) -> Any:
    return part | {"tie": "high"} if part.get("tie") else None


@_slip("activate")
def tie_taken_low(part: Any, _: Place) -> Any:
    return part | {"tie": "low"} if part.get("tie") else None


@_slip("activate")
def other_low_value(part: Any, _: Place) -> Any:
    other = {"sign": "threshold", "threshold": "sign"}.get(part.get("op"))
    return part | {"op": other} if other else None


@_slip("activate")
def forgot_threshold(part: Any, _: Place) -> Any:
    return 0 if _name(part) == "theta" else None


@_slip("activate")
def exponent_sign(part: Any, _: Place) -> Any:
    return apply("exp", apply("negate", part["args"][0])) if part.get("op") == "exp" else None


@_slip(*_LEARNING, "propagate")
def reversed_error(part: Any, _: Place) -> Any:
    return _swapped(part, "target")


@_slip("update")
def target_for_error(part: Any, place: Place) -> Any:
    """Fausett's rule. With outputs of ±1, t is half of t − o wherever the two differ."""
    synapse = place.working.key.owner
    if not isinstance(synapse, int) or not _swapped(part, "target") or _name(part["args"][1]) != "value":
        return None
    is_bipolar = place.network.neurons[place.network.ends(synapse)[1]].activation.kind == "sign"
    return apply("divide", part, 2) if is_bipolar else None


@_slip(*_LEARNING)
def forgot_rate(part: Any, _: Place) -> Any:
    return 1 if _name(part) == "rate" else None


@_slip(*_LEARNING)
def forgot_input(part: Any, place: Place) -> Any:
    synapse = place.working.key.owner
    if part.get("op") != "multiply" or not isinstance(synapse, int):
        return None
    last = part["args"][-1]
    is_input = _name(last) == "value" and last.get("cell") == place.network.ends(synapse)[0]
    return part | {"args": part["args"][:-1]} if is_input else None


@_slip(*_LEARNING)
def bias_not_updated(part: Any, place: Place) -> Any:
    return forgot_bias(part, place)


@_slip("sum")
def updated_inside_batch(part: Any, place: Place) -> Any:
    if _name(part) != "weight":
        return None
    gathered = Key("change", part["synapse"])
    is_open = any(
        each.get("link") == gathered for working in place.step for each in quantities_in(working.tree)
    )
    return apply("add", part, {"name": "change", "value": 0, "link": gathered}) if is_open else None  # type: ignore[arg-type]


@_slip("accumulate")
def not_accumulated(part: Any, _: Place) -> Any:
    return 0 if _name(part) == "change" else None


@_slip("sum", "measure")
def old_weights(part: Any, _: Place) -> Any:
    return part | {"link": First(key_of(part))} if _name(part) == "weight" else None


@_slip("sum")
def old_states(part: Any, _: Place) -> Any:
    return part | {"link": First(key_of(part))} if part.get("name") == "other_state" else None


@_slip("propagate")
def new_weights_for_delta(part: Any, place: Place) -> Any:
    return next(
        (each.tree for each in place.step if _name(part) == "weight" and each.key == key_of(part)), None
    )


@_slip("propagate")
def forgot_slope(part: Any, place: Place) -> Any:
    return part["args"][0] if part is place.working.tree and part.get("op") == "multiply" else None


@_slip("compare")
def forgot_half(part: Any, _: Place) -> Any:
    return part["args"][0] if part.get("op") == "divide" else None


@_slip("compare")
def error_not_cumulative(part: Any, _: Place) -> Any:
    return 0 if _name(part) == "error" else None


@_slip("compare")
def error_not_reset(part: Any, _: Place) -> Any:
    return part | {"link": Key("error")} if _name(part) == "error" and "link" not in part else None


@_slip("measure")
def forgot_root(part: Any, _: Place) -> Any:
    return part["args"][0] if part.get("op") == "root" else None


@_slip("measure")
def took_root(part: Any, _: Place) -> Any:
    return part if part.get("op") == "root" else apply("root", part)


@_slip("compete")
def wrong_extreme(part: Any, _: Place) -> Any:
    other = {"argmin": "argmax", "argmax": "argmin"}.get(part.get("op"))
    return part | {"op": other} if other else None


@_slip("update")
def wrong_direction(part: Any, _: Place) -> Any:
    return _swapped(part, "value")


def slipped(name: str, place: Place) -> Any:
    phases, rewriting = SLIPS[name]
    tree = place.working.tree
    return (
        rewritten(tree, lambda part: rewriting(part, place))
        if place.working.phase["kind"] in phases
        else tree
    )
