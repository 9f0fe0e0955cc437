"""Computing on a saved network, with nothing stored. A large one is then sent and checked only once."""

from io import BytesIO
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import Request, Response
from pydantic import BaseModel, create_model

from neurode.engine.deadline import Deadline
from neurode.model.base import Part
from neurode.operations.forward import ForwardReply, ForwardRequest, forward, forward_keys
from neurode.operations.train import FitReply, FitRequest, TrainReply, TrainRequest, fit, train
from neurode.web.calls import compute, reply, work_out
from neurode.web.claims import NetworkId, tagged
from neurode.web.routing import api_router
from neurode.web.samples import body
from neurode.web.shelf import TheShelf

router = api_router("Computing on a saved network", "solving", uses_storage=True)

_SAVED = ("format", "title", "network", "data", "changes")
_AS_SAVED: Any = None
_ARCHIVE = "application/octet-stream"
_INPUTS = body({"One row": {"inputs": [[1, 0, 1]]}})
_OVER_ITS_OWN = body({"As it is saved": {}, "For one epoch": {"stop": {"epochs": 1}}})


def _without_what_is_saved(model: type[BaseModel]) -> Any:
    fields: dict[str, Any] = {
        name: (field.annotation, field) for name, field in model.model_fields.items() if name not in _SAVED
    }
    # The fields have their descriptions, and looking for this class's source would read every module.
    config = {"use_attribute_docstrings": False}
    return create_model(f"Saved{model.__name__}", __base__=Part, __cls_kwargs__=config, **fields)


SavedForwardRequest: Any = _without_what_is_saved(ForwardRequest)
SavedTrainRequest: Any = _without_what_is_saved(TrainRequest)
SavedFitRequest: Any = _without_what_is_saved(FitRequest)


def _given(content: BaseModel | None) -> dict[str, Any]:
    return {key: getattr(content, key) for key in content.model_fields_set} if content else {}


@router.post("/networks/{id}/forward", response_model=ForwardReply, summary="Run a saved network on inputs")
async def post_saved_forward(
    request: Request, shelf: TheShelf, id: NetworkId, content: Annotated[SavedForwardRequest, _INPUTS]
) -> Response:
    version, document = await shelf.load(id, with_data=False)
    whole = ForwardRequest.model_construct(**(forward_keys(document) | _given(content)))
    return tagged(await compute(request, lambda deadline: forward(whole, deadline)), version)


@router.post("/networks/{id}/train", response_model=TrainReply, summary="Train a saved network")
async def post_saved_train(
    request: Request,
    shelf: TheShelf,
    id: NetworkId,
    content: Annotated[SavedTrainRequest, _OVER_ITS_OWN] = _AS_SAVED,
) -> Response:
    """The keys go over the document's own. What is saved stays as it is."""
    version, document = await shelf.load(id)
    whole, cache = document.as_request(TrainRequest, _given(content)), request.app.state.checkpoints
    return tagged(await compute(request, lambda deadline: train(whole, deadline, cache)), version)


@router.post(
    "/networks/{id}/fit",
    response_model=FitReply,
    responses={200: {"content": {_ARCHIVE: {}}}},
    summary="Train it, for the weights alone",
)
async def post_saved_fit(
    request: Request,
    shelf: TheShelf,
    id: NetworkId,
    content: Annotated[SavedFitRequest, _OVER_ITS_OWN] = _AS_SAVED,
    format: Literal["json", "npz"] = "json",
) -> Response:
    """`npz` holds the same keys, for `numpy.load`."""
    version, document = await shelf.load(id)
    whole = document.as_request(FitRequest, _given(content))

    def work(deadline: Deadline) -> Response:
        fitted = fit(whole, deadline, request.app.state.checkpoints)
        if format == "json":
            return reply(fitted)
        np.savez(archive := BytesIO(), **fitted)
        return Response(archive.getvalue(), media_type=_ARCHIVE)

    return tagged(await work_out(request, work, is_small=whole.is_small), version)
