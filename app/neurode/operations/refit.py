"""Split a document's rows anew, or fit other scales to them."""

import numpy as np
from typing_extensions import TypedDict

from neurode.data.choices import Scaling, TestShare
from neurode.data.labels import columns_of, with_keys
from neurode.data.scales import fit_scales, scaling_of
from neurode.data.splitting import Pool
from neurode.document import Document
from neurode.messages import Message
from neurode.model.answers import answers_of
from neurode.model.base import Floats, Natural, Part
from neurode.model.data import Data, Rows, as_tables, sequence_bounds
from neurode.model.network import Column, Network
from neurode.model.scaling import Scale


class RefitRequest(Part):
    """What is left out stays as it is, except that a new split fits the same kinds of scale again."""

    network: Network
    data: Data
    test_share: TestShare | None = None
    seed: Natural = 0
    input_scaling: Scaling | None = None
    target_scaling: Scaling | None = None


class RefitReply(TypedDict):
    document: Document
    notes: list[Message]


def _tables(network: Network, rows: Rows) -> tuple[Floats, Floats]:
    """Under a rule without targets, or with others than the outputs', only the inputs are scaled."""
    width = len(rows.targets[0]) if len(rows.targets) else 0
    return as_tables(network, rows, None if width == len(network.outputs) else [""] * width)


def _pool(network: Network, data: Data) -> Pool:
    parts = [data, data.test] if data.test and len(data.test.inputs) else [data]
    inputs, targets = map(np.vstack, zip(*(_tables(network, part) for part in parts), strict=True))
    lengths = np.concatenate([np.diff(sequence_bounds(part.sequences, len(part.inputs))) for part in parts])
    has_sequences = any(part.sequences for part in parts)
    has_lags = any(cell.lag for cell in columns_of(network, network.inputs))
    answers = answers_of(network, targets) if targets.shape[1] == len(network.outputs) else []
    labels = next((answer for answer in answers if answer.classes), None)
    return Pool(
        inputs,
        targets,
        is_in_time_order=has_sequences or has_lags or network.wiring.has_delays,
        sequences=np.arange(len(lengths)).repeat(lengths) if has_sequences else None,
        classes=labels.classify(targets) if labels else None,
    )


def _refitted(
    rows: Floats, cells: list[Column], scales: list[Scale | None], scaling: Scaling | None, is_new_split: bool
) -> tuple[list[Scale | None], list[Message]]:
    if scaling:
        return fit_scales(rows, cells, scaling)
    fitted, notes = list(scales), []
    kinds = [scaling_of(scale) for scale in scales] if is_new_split else []
    for kind in filter(None, dict.fromkeys(kinds)):
        places = [place for place, each in enumerate(kinds) if each == kind]
        new_scales, new_notes = fit_scales(rows[:, places], [cells[place] for place in places], kind)
        notes += new_notes
        for place, scale in zip(places, new_scales, strict=True):
            fitted[place] = scale
    return fitted, notes


def refit(request: RefitRequest) -> RefitReply:
    network, data = request.network, request.data
    if request.test_share is not None:
        pool = _pool(network, data)
        data = pool.split(pool.held_out(request.test_share, request.seed))
        data = data.model_copy(update={"probes": request.data.probes}) if request.data.probes else data
    inputs, targets = _tables(network, data)
    scales, notes = [], []
    for rows, cell_ids, old_scales, scaling in (
        (inputs, network.inputs, network.input_scales, request.input_scaling),
        (targets, network.outputs, network.target_scales, request.target_scaling),
    ):
        if rows.shape[1] != len(cell_ids):
            continue
        fitted, remarks = _refitted(
            rows, columns_of(network, cell_ids), old_scales, scaling, data is not request.data
        )
        scales += fitted
        notes += remarks
    written = with_keys(network.model_dump(exclude_unset=True), [{"scale": scale} for scale in scales])
    return {"document": Document.model_validate({"network": written, "data": data}), "notes": notes}
