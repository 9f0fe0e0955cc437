"""Telling a student who comes back from one who is new."""

import re
from collections.abc import Collection, Sequence
from typing import Protocol, TypeVar

from neurode.storage.keys import bare_number


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def student_number(self) -> str: ...


_Known = TypeVar("_Known", bound=Named)
_NUMBERING = re.compile(r" \(\d+\)$")


def has_number(student: Named, number: str) -> bool:
    return bare_number(student.student_number) == bare_number(number) != ""


def same_number(one: Named, other: Named) -> bool:
    return has_number(one, other.student_number)


def same_name(one: Named, other: Named) -> bool:
    return one.name.casefold() == other.name.casefold()


def numbers_differ(one: Named, other: Named) -> bool:
    """A number that is left out differs from none."""
    return len({bare_number(one.student_number), bare_number(other.student_number)} - {""}) > 1


def earlier_of(known: Sequence[_Known], student: Named) -> _Known | None:
    """By number first, since a name is spelt in many ways."""
    return next(
        (each for is_same in (same_number, same_name) for each in known if is_same(each, student)), None
    )


def could_be(known: Sequence[_Known], student: Named) -> list[_Known]:
    """Without a number to go by, that is everyone whom `free_name` made of this name."""
    return [each for each in known if same_number(each, student)] or [
        each for each in known if is_named_after(each, student) and not numbers_differ(each, student)
    ]


def is_named_after(known: Named, student: Named) -> bool:
    return student.name.casefold() in (known.name.casefold(), _NUMBERING.sub("", known.name).casefold())


def free_name(name: str, taken: Collection[str]) -> str:
    """So that nobody passes for somebody else on the board."""
    folded = {each.casefold() for each in taken}
    names = (f"{name} ({number})" if number > 1 else name for number in range(1, len(taken) + 2))
    return next(each for each in names if each.casefold() not in folded)
