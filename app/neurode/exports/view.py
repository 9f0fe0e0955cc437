"""What an export shows, and how it is written."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from neurode.drawing.look import Theme
from neurode.explain.notation import Notation
from neurode.explain.numbers import NumberStyle
from neurode.messages import Language
from neurode.model.base import LARGEST_JSON_INTEGER, Part
from neurode.model.network import CellId
from neurode.settings import LIMITS

Count = Annotated[int, Field(ge=0, le=LARGEST_JSON_INTEGER)]


class Wording(Part):
    """The reader's own choices. They come from a query or a command line, so numbers may be text."""

    model_config = ConfigDict(strict=False)

    language: Language = "en"
    notation: Notation = "plain"
    decimals: int = Field(default=4, ge=0, le=12)
    mark: Literal["auto", "point", "comma"] = "auto"
    """`auto` is a comma in Indonesian and in the notation `lectureB`."""

    @property
    def style(self) -> NumberStyle:
        usually_comma = self.language == "id" or self.notation == "lectureB"
        is_comma = usually_comma if self.mark == "auto" else self.mark == "comma"
        return NumberStyle(self.decimals, "," if is_comma else ".")


class View(Wording):
    step: Count | Literal["end"] | None = None
    """A diagram, program, weights or results after so many steps. Left out, it has the written weights."""
    phase: Count | None = None
    """A diagram shows only so many phases of its step."""
    row: Count | None = None
    """A diagram shows a forward pass on this row of the data, from 0, instead of its step's numbers."""
    inputs: list[float] = Field(default=[], max_length=LIMITS.max_cells)
    """The same, on these inputs."""
    start: Count = 0
    """The first step of a solution, a table or a replay, from 0."""
    count: int | None = Field(default=None, ge=1, le=LARGEST_JSON_INTEGER)
    """How many steps they hold. Left out, as many as suit the format."""
    neuron: CellId | None = None
    """The neuron in focus, and the one that is worked out in a large network."""
    neurons: Literal["auto", "split", "named", "map"] = "auto"
    """What is drawn inside a neuron: Σ and f, its name, or a heat map."""
    structure_only: bool = False
    """A diagram has names and arrows, and no row's values or heat maps."""
    theme: Theme = "light"
