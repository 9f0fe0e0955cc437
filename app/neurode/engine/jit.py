"""How kernels are compiled and where the machine code is kept."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from filelock import FileLock
from numba.core.caching import FunctionCache

from neurode.settings import Settings

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they can do without reference counting (`_nrt`).
# `fastmath=True` would also remove the checks for NaN and infinity.
_OPTIONS = {
    "nogil": True,
    "fastmath": {"reassoc", "contract"},
    "error_model": "numpy",
    "_nrt": False,
}
_INNER = {**_OPTIONS, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_EXACT = {**_INNER, "fastmath": False}


def _cache_folder() -> Path:
    # Numba only notices a change in a kernel's own file, not in the helpers that it calls.
    # So a helper that two files share belongs in this package.
    sources = sorted(Path(__file__).parent.glob("*.py"))
    digest = sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    return Settings().data_dir / "kernels" / digest[:16]


CACHE_FOLDER = _cache_folder()


class _SharedCache(FunctionCache):  # type: ignore[misc]
    def save_overload(self, signature: object, compiled: object) -> None:
        # Two processes could otherwise file two signatures under one number. A full disk costs only time.
        with suppress(OSError), FileLock(CACHE_FOLDER / "lock"):
            super().save_overload(signature, compiled)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the result on disk."""
    dispatcher, usual_folder = numba.njit(**_OPTIONS)(function), numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(CACHE_FOLDER)
    # As `cache=True` does, but that refuses to work where no folder can be written.
    with suppress(RuntimeError):
        dispatcher._cache = _SharedCache(function)
    numba.config.CACHE_DIR = usual_folder
    return cast(Function, dispatcher)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(forceinline=True, **_INNER)(function))


def exact_helper(function: Function) -> Function:
    """The same for one that must round alike wherever it is inlined, so its sums are never reordered."""
    return cast(Function, numba.njit(forceinline=True, **_EXACT)(function))


def routine(function: Function) -> Function:
    """Compile a long loop that kernels call from several places. Its sums are never reordered."""
    return cast(Function, numba.njit(**_EXACT)(function))


def template(function: Function) -> Function:
    """Paste a function into each kernel that calls it, so that it can take a helper as argument."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))
