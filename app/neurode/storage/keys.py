"""Ids and edit tokens."""

import re
import secrets
import string
from hashlib import sha256

_LETTERS = string.ascii_letters + string.digits
"""No dash or underscore, which chat apps take for formatting and shells for options."""
_ID_LENGTH = 16
_TOKEN_LENGTH = 40


def _random_text(length: int) -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(length))


def new_id() -> str:
    """95 random bits."""
    return _random_text(_ID_LENGTH)


def may_be_id(text: str) -> bool:
    """Some databases fail on a stray character, rather than finding nothing."""
    return bool(re.fullmatch(f"[{_LETTERS}]{{{_ID_LENGTH}}}", text))


def new_code() -> str:
    """One of 887 million, without the signs that look alike on a projector."""
    return "".join(secrets.choice("ABCDEFGHJKMNPQRSTUVWXYZ23456789") for _ in range(6))


def new_token() -> str:
    return _random_text(_TOKEN_LENGTH)


def bare_number(student_number: str) -> str:
    """As it is compared: A11.07 is a1107, and a dash is none."""
    return "".join(filter(str.isalnum, student_number.casefold()))


def device_number(token_hash: str) -> str:
    """Shown on a device that asks for a seat and on the board, so that the teacher admits the right one."""
    return f"{int(token_hash, 16) % 10_000:04}"


def hash_of(token: str) -> str:
    """A token is too random for a slow hash to add anything."""
    return sha256(token.encode()).hexdigest()
