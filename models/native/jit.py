"""The decorators that every numba kernel uses."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
from numba import njit

F = TypeVar("F", bound=Callable[..., Any])

QUICK_LOADING = "0.68."
"""`_load_quickly` reaches into numba, so it serves only the release that it is tested with."""


def kernel(function: F) -> F:
    """Compile on first use, release the GIL, and keep the code on disk where that is possible.

    A kernel ignores Ctrl-C and the clock, so it works in slices with its state in arrays. The
    cache watches only the kernel's own file, so its callees belong in that file too.
    """
    try:
        compiled = njit(cache=True, nogil=True, error_model="numpy")(function)
    except RuntimeError:  # no cache folder is writable
        return cast(F, njit(nogil=True, error_model="numpy")(function))
    if numba.__version__.startswith(QUICK_LOADING) and hasattr(compiled, "_cache"):
        compiled._cache.load_overload = partial(_load_quickly, compiled._cache)
    return cast(F, compiled)


def _load_quickly(cache: Any, signature: Any, context: Any) -> Any:
    """numba would first import its whole compiler, which is a third of a short run's time.

    Cached code needs only the memory runtime. On a miss, compiling does those imports itself.
    """
    from numba.core.runtime import rtsys

    rtsys.initialize(context)
    with cache._guard_against_spurious_io_errors():
        return cache._load_overload(signature, context)


def inline(function: F) -> F:
    """A step of a kernel, compiled into its caller. It can't allocate arrays.

    It doesn't count references either, which would cost more than a small step itself.
    """
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(F, njit(forceinline=True, error_model="numpy", **options)(function))
