"""The built-in examples. Their titles and descriptions are in the message catalogues."""

from functools import cache

from typing_extensions import TypedDict

from neurode.document import Document
from neurode.messages import Language, sentence
from neurode.operations.builders import laid_out
from neurode.operations.examples import first_lectures, memories, multi_layer, self_organising
from neurode.problems import Problem

_LIBRARY = first_lectures.EXAMPLES | multi_layer.EXAMPLES | memories.EXAMPLES | self_organising.EXAMPLES
_MOST_PREVIEW_ROWS = 40


class ExampleSummary(TypedDict):
    id: str
    rule: str | None
    title: str
    about: str


def list_examples(language: Language = "en") -> list[ExampleSummary]:
    return [
        {
            "id": example_id,
            "rule": rule,
            "title": sentence(f"example.{example_id}.title", {}, language),
            "about": sentence(f"example.{example_id}.about", {}, language),
        }
        for example_id, (rule, _) in _LIBRARY.items()
    ]


def first_example_by_rule() -> dict[str, str]:
    firsts: dict[str, str] = {}
    for example_id, (rule, _) in _LIBRARY.items():
        if rule:
            firsts.setdefault(rule, example_id)
    return firsts


@cache
def _built(example_id: str, language: Language) -> Document:
    return laid_out(_LIBRARY[example_id].write(language))


def example(example_id: str, language: Language = "en", *, is_preview: bool = False) -> Document:
    """A preview leaves out data that is too long for a thumbnail."""
    if example_id not in _LIBRARY:
        raise Problem("unknown_example", status=404, id=example_id[:64])
    document = _built(example_id, language)
    is_cut = is_preview and document.data and len(document.data.inputs) > _MOST_PREVIEW_ROWS
    title = sentence(f"example.{example_id}.title", {}, language)
    return document.model_copy(update={"title": title, **({"data": None} if is_cut else {})})
