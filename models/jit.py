"""The decorators that every numba kernel uses."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first use, release the GIL, and keep the code on disk where that is possible.

    A kernel ignores Ctrl-C and the clock, so it works in slices with its state in arrays. The
    cache watches only the kernel's own file, so its callees belong in that file too.
    """
    try:
        return cast(F, njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # no cache folder is writable
        return cast(F, njit(nogil=True, error_model="numpy")(function))


def inline(function: F) -> F:
    """A step of a kernel, compiled into its caller. It can't allocate arrays.

    It doesn't count references either, which would cost more than a small step itself.
    """
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(F, njit(forceinline=True, error_model="numpy", **options)(function))
