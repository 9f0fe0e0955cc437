"""Whether a hyperplane can separate two classes, decided by linear programming."""

from dataclasses import dataclass

import numpy as np

from neurode.engine.deadline import Deadline
from neurode.model.base import Flags, Floats

_SOLVED, _INFEASIBLE = 0, 2
_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Separability:
    separable: bool | None
    """`None` if the solver could not tell in the time that it had."""
    rows: list[int]
    """For data that cannot be separated, a few rows that already make it impossible."""


def separability(inputs: Floats, is_high: Flags, deadline: Deadline) -> Separability:
    """Two classes can be separated unless a mixture of one equals a mixture of the other."""
    if is_high.all() or not is_high.any():
        return Separability(True, [])
    centred = _unit_columns(_unit_columns(inputs) - np.median(_unit_columns(inputs), axis=0))
    sides = np.where(is_high, 1.0, -1.0)
    balance = np.vstack([centred.T * sides, is_high, ~is_high])
    totals = np.r_[np.zeros(inputs.shape[1]), 1.0, 1.0]
    overlap, shares = _solve(len(inputs), deadline, A_eq=balance, b_eq=totals, bounds=(0, None))
    if overlap:
        return Separability(False, np.flatnonzero(shares > 0).tolist())
    return Separability(None if overlap is None else True, [])


def reachable(
    inputs: Floats, offsets: Floats, is_high: Flags, strict: Flags, deadline: Deadline
) -> bool | None:
    """Whether some w puts inputs·w + offsets above 0 on the high rows and below it on the others.

    Rows that are not `strict` may also land on 0. Scaling the offsets by a free factor of at
    least 1 turns "above 0" into "at least 1", which a linear program can state.
    """
    margins = _unit_columns(np.c_[inputs, offsets]) * np.where(is_high, 1.0, -1.0)[:, None]
    bounds = [(None, None)] * inputs.shape[1] + [(1, None)]
    return _solve(len(bounds), deadline, A_ub=-margins, b_ub=-strict.astype(float), bounds=bounds)[0]


def _unit_columns(matrix: Floats) -> Floats:
    """Scale each column to at most 1, because the solver's tolerances are absolute."""
    sizes = np.abs(matrix).max(axis=0)
    scaled: Floats = matrix / np.where(sizes > 0, sizes, 1.0)
    return scaled


def _solve(unknowns: int, deadline: Deadline, **constraints: object) -> tuple[bool | None, Floats]:
    from scipy.optimize import linprog  # noqa: PLC0415 (too slow to import before the page is up)

    options = {"time_limit": min(deadline.remaining, 1e6), "primal_feasibility_tolerance": _TOLERANCE}
    found = linprog(np.zeros(unknowns), method="highs-ds", options=options, **constraints)
    return {_SOLVED: True, _INFEASIBLE: False}.get(found.status), found.x
