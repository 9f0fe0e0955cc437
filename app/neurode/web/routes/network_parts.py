"""Changing one part of a saved network. Each change is checked with the whole, and makes a version."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import Path, Query, Response
from pydantic import BaseModel

from neurode.model.base import Part
from neurode.model.data import Data
from neurode.model.network import Cell, CellIds, Synapse
from neurode.operations.editing import Draft
from neurode.rules import AnyRule
from neurode.storage.records import Claim
from neurode.web.claims import Saved, Writer, saved_reply
from neurode.web.routing import api_router
from neurode.web.samples import EXAMPLE_3, body
from neurode.web.shelf import Shelf, TheShelf

router = api_router("Parts of a saved network", "holder", uses_storage=True)

_Keys = dict[str, Any]
_CellId = Annotated[str, Path(openapi_examples={"y": {"value": "y"}})]
# In the query, because an id may hold a slash, and a path could not tell two of them apart.
_Source = Annotated[str, Query(openapi_examples={"x1": {"value": "x1"}})]
_Target = Annotated[str, Query(openapi_examples={"y": {"value": "y"}})]
_DOCUMENT_KEYS = body({"A title and fewer epochs": {"title": "Contoh 3", "stop": {"epochs": 10}}})
_CELL = body({"A sensor": {"id": "x4", "kind": "sensor"}, "A dummy cell": {"id": "b", "kind": "dummy"}})
_CELL_KEYS = body({"Another activation": {"activation": {"kind": "threshold", "theta": 0.5}}})
_SYNAPSE = body({"From the new sensor": {"source": "x4", "target": "y", "weight": 0.5}})
_SYNAPSE_KEYS = body({"Another weight": {"weight": -0.25}})
_BIAS = body({"A bias": {"weight": -0.8}})
_OUTPUTS = body({"One output": {"outputs": ["y"]}})
_DATA = body({"Example 3": EXAMPLE_3["data"]})
_RULE = body({"The delta rule": {"kind": "delta", "rate": 0.05}})


class Bias(Part):
    weight: float
    frozen: bool = False


class Outputs(Part):
    outputs: CellIds


def _written(part: BaseModel) -> _Keys:
    return part.model_dump(exclude_unset=True)


async def _edit(shelf: Shelf, claim: Claim, edit: Callable[[Draft], None]) -> Response:
    return saved_reply(claim, await shelf.edit(claim, edit))


@router.patch("/networks/{id}", response_model=Saved, summary="Set keys of the document")
async def patch_network(shelf: TheShelf, claim: Writer, keys: Annotated[_Keys, _DOCUMENT_KEYS]) -> Response:
    """Each key replaces its value whole, and null takes the key away."""
    return await _edit(shelf, claim, lambda draft: draft.set_keys(keys))


@router.post("/networks/{id}/cells", response_model=Saved, summary="Add a sensor, a dummy cell or a neuron")
async def post_cell(
    shelf: TheShelf, claim: Writer, cell: Annotated[Cell, _CELL], output: bool = False
) -> Response:
    """`output` gives a neuron an output arrow. A new sensor or output gets a column of zeros in the data."""
    return await _edit(shelf, claim, lambda draft: draft.add_cell(_written(cell), output))


@router.patch("/networks/{id}/cells/{cell:path}", response_model=Saved, summary="Set keys of a cell")
async def patch_cell(
    shelf: TheShelf, claim: Writer, cell: _CellId, keys: Annotated[_Keys, _CELL_KEYS]
) -> Response:
    return await _edit(shelf, claim, lambda draft: draft.change_cell(cell, keys))


@router.delete("/networks/{id}/cells/{cell:path}", response_model=Saved, summary="Remove a cell")
async def delete_cell(shelf: TheShelf, claim: Writer, cell: _CellId) -> Response:
    """With its synapses, its output arrow and its column of the data."""
    return await _edit(shelf, claim, lambda draft: draft.remove_cell(cell))


@router.post("/networks/{id}/synapses", response_model=Saved, summary="Add a synapse")
async def post_synapse(shelf: TheShelf, claim: Writer, synapse: Annotated[Synapse, _SYNAPSE]) -> Response:
    return await _edit(shelf, claim, lambda draft: draft.add_synapse(_written(synapse)))


@router.patch("/networks/{id}/synapses", response_model=Saved, summary="Set keys of a synapse")
async def patch_synapse(
    shelf: TheShelf, claim: Writer, source: _Source, target: _Target, keys: Annotated[_Keys, _SYNAPSE_KEYS]
) -> Response:
    """A synapse of a block stays there if only its weight changes. Otherwise it moves to the list."""
    return await _edit(shelf, claim, lambda draft: draft.change_synapse(source, target, keys))


@router.delete("/networks/{id}/synapses", response_model=Saved, summary="Remove a synapse")
async def delete_synapse(shelf: TheShelf, claim: Writer, source: _Source, target: _Target) -> Response:
    return await _edit(shelf, claim, lambda draft: draft.remove_synapse(source, target))


@router.put("/networks/{id}/biases/{cell:path}", response_model=Saved, summary="Set a neuron's bias")
async def put_bias(shelf: TheShelf, claim: Writer, cell: _CellId, bias: Annotated[Bias, _BIAS]) -> Response:
    """A new bias comes from the network's one dummy cell, or else from a new one."""
    return await _edit(shelf, claim, lambda draft: draft.set_bias(cell, _written(bias)))


@router.delete("/networks/{id}/biases/{cell:path}", response_model=Saved, summary="Remove a neuron's bias")
async def delete_bias(shelf: TheShelf, claim: Writer, cell: _CellId) -> Response:
    return await _edit(shelf, claim, lambda draft: draft.remove_bias(cell))


@router.put("/networks/{id}/outputs", response_model=Saved, summary="Say which neurons are outputs")
async def put_outputs(shelf: TheShelf, claim: Writer, content: Annotated[Outputs, _OUTPUTS]) -> Response:
    return await _edit(shelf, claim, lambda draft: draft.set_outputs(content.outputs))


@router.put("/networks/{id}/data", response_model=Saved, summary="Set the data")
async def put_data(shelf: TheShelf, claim: Writer, data: Annotated[Data, _DATA]) -> Response:
    return await _edit(shelf, claim, lambda draft: draft.set_keys({"data": data}))


@router.put("/networks/{id}/rule", response_model=Saved, summary="Set the learning rule")
async def put_rule(shelf: TheShelf, claim: Writer, rule: Annotated[AnyRule, _RULE]) -> Response:
    return await _edit(shelf, claim, lambda draft: draft.set_keys({"rule": rule}))
