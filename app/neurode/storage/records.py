"""What storage takes and gives. It never looks inside a document."""

from collections.abc import Callable
from typing import Any, NamedTuple

from typing_extensions import TypedDict


class Contents(TypedDict):
    """Enough to tell one version from another."""

    title: str | None
    cells: int
    synapses: int
    rule: str | None


class Version(Contents):
    version: int
    saved_at: float
    """Seconds since 1970, in UTC."""


class Content(NamedTuple):
    """A document as JSON. Its `data` lies apart, because it is large and most edits leave it alone."""

    body: bytes
    contents: Contents
    data_digest: str | None = None
    data: bytes | None = None
    """None beside a digest means that the network has this data already."""

    def whole(self) -> bytes:
        return b"".join([self.body[:-1], b',"data":', self.data, b"}"]) if self.data else self.body


class Stored(NamedTuple):
    version: int
    content: Content


Reader = Callable[[int | None, bool], Stored]
"""Reads one network: which version (None for the latest), and whether with its data."""


class Claim(NamedTuple):
    """A wish to change a network, if it is still at one of `versions`. None stands for any."""

    network_id: str
    token: str
    versions: frozenset[int] | None = None


class Tally(TypedDict):
    answered: int
    score: int
    total: int
    slips: list[str]


class Headway(Tally):
    """How far an attempt is. `first_wrong` names that blank, if there is one, in each language."""

    first_wrong: dict[str, str]


class Assignment(NamedTuple):
    id: str
    room_id: str | None
    is_graded: bool
    is_released: bool
    is_closed: bool
    exercise: bytes

    @property
    def shows_answers(self) -> bool:
        return self.is_released or not self.is_graded

    @property
    def takes_answers(self) -> bool:
        return not self.is_closed and not (self.is_graded and self.is_released)


class Attempt(NamedTuple):
    id: str
    seat_id: str | None
    name: str
    student_number: str
    seed: int
    revision: int
    progress: Headway
    work: bytes
    drawn: bytes | None
    """A generator's exercise with its numbers."""


class Handout(TypedDict):
    id: str
    title: str


class RoomState(TypedDict):
    """`calls`, `removals` and `questions` count how often each has happened. `document` is a digest."""

    title: str
    is_locked: bool
    is_closed: bool
    is_exam: bool
    calls: int
    removals: int
    questions: int
    document: str | None
    place: dict[str, Any] | None
    question: dict[str, Any] | None
    assignment: str | None
    assignments: list[Handout]


class Room(NamedTuple):
    id: str
    code: str
    token_hash: str
    revision: int
    state: RoomState


class Seat(NamedTuple):
    id: str
    room_id: str
    name: str
    student_number: str
    token_hash: str
    seen_at: float
    left_at_call: int | None = None
    """It is away until the room's count of calls moves on."""
    question: int | None = None
    answer: str | None = None
    asking_hash: str | None = None
    """Of the pass with which another device asks to take the seat over."""
    asking_name: str = ""
    asking_number: str = ""


class Bookmark(NamedTuple):
    """All that is kept of a run, since its numbers can be computed again."""

    id: str
    network_id: str
    version: int
    step: int
