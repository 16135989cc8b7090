"""The decorators that every numba kernel uses, and their cache on disk.

numba files a function's code under its name, with an index from signatures to numbered files. It
takes no lock and checks nothing that it loads, so two first compiles that overlap, or a save that
fails, can leave one signature pointing at another's code. Here each signature is compiled as a
function of its own, named by a digest of all that its code depends on. So whoever writes a file of
that name, and whenever, writes code that does the same.

numba's private names, `_cache`, `_load_overload` and `_nrt`, are used only here, for speed.
"""

import hashlib
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, update_wrapper
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import llvmlite
import numba
from llvmlite.binding import get_host_cpu_name, get_process_triple

F = TypeVar("F", bound=Callable[..., Any])
Signature = tuple[Any, ...]

TESTED = (0, 62) <= numba.version_info.short <= (0, 68)
"""Whether this release of numba is known to have the private names. Others go without them."""

# Kernels are made of LLVM's own operations, which Python can't run under NUMBA_DISABLE_JIT.
numba.config.DISABLE_JIT = False


def _njit(*signature: Signature, **options: bool) -> Any:
    """Compiled code counts no references, which would cost more than a small step itself."""
    lean = {"_nrt": False} if TESTED else {}
    return numba.njit(*signature, nogil=True, error_model="numpy", **lean, **options)


def kernel(function: F) -> F:
    """Compile on first use, release the GIL, and keep the code on disk where that is possible.

    A kernel ignores Ctrl-C and the clock, so it works in slices with its state in arrays. It
    can't allocate or return any.
    """
    return cast(F, update_wrapper(Kernel(function), function))


def inline(function: F) -> F:
    """A step of a kernel, compiled into its caller."""
    unwrapped = _njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
    return cast(F, unwrapped(function))


class Kernel:
    def __init__(self, function: Any) -> None:
        self._function = function
        # Read now: after an upgrade the files would no longer be what this process runs.
        self._edition = f"{function.__name__}_{_sources_digest(function.__module__)}"
        self.compiled: dict[Signature, Any] = {}
        self._latest: Any = None

    def __call__(self, *args: Any) -> Any:
        # Typing the arguments in Python is slow, and compiled code refuses the wrong ones anyway.
        if self._latest:
            with suppress(TypeError):
                return self._latest(*args)
        signature = tuple(map(numba.typeof, args))
        if signature not in self.compiled:
            self.compiled[signature] = self._compile(signature)
        self._latest = compiled = self.compiled[signature]
        return compiled(*args)

    def _compile(self, signature: Signature) -> Any:
        function = FunctionType(self._function.__code__, self._function.__globals__)
        function.__qualname__ = f"{self._edition}_{_digest(signature, _platform())}"
        for afresh in (False, True):
            if compiled := _through_cache(function, signature, afresh):
                self._clear_other_editions(Path(compiled.stats.cache_path))
                return compiled
        return _njit(signature)(function)

    def _clear_other_editions(self, folder: Path) -> None:
        module = Path(self._function.__code__.co_filename).stem
        ours = re.compile(rf"{module}\.{self._function.__name__}(_[0-9a-f]{{16}})*-\d+\..*\.nb[ic]")
        with suppress(OSError):
            for file in folder.iterdir():
                if ours.fullmatch(file.name) and self._edition not in file.name:
                    file.unlink()


def _through_cache(function: Any, signature: Signature, afresh: bool) -> Any:
    """The compiled function, or `None` if the cache has no folder or what it holds is damaged."""
    compiled = None
    try:
        compiled = _njit(cache=True)(function)
        if afresh:
            compiled.recompile()  # with nothing compiled yet, this only empties the index
        elif TESTED:
            # Loading would first import numba's whole compiler, a third of a short run's time.
            # Code that counts no references needs none of it, and compiling imports it anyway.
            compiled._cache.load_overload = compiled._cache._load_overload
        compiled.compile(signature)
    except numba.NumbaError:
        raise
    except Exception:  # unpickling can raise anything; a failed save still leaves good code
        pass
    if compiled is None or compiled.signatures != [signature]:
        return None
    compiled.disable_compile()
    return compiled


def _digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:16]


@cache
def _platform() -> str:
    """Machines that differ may share a folder."""
    features = ""
    with suppress(RuntimeError):
        features = llvmlite.binding.get_host_cpu_features().flatten()
    asked = numba.config.CPU_NAME, numba.config.CPU_FEATURES, bool(numba.config.ENABLE_AVX)
    versions = TESTED, sys.version, numba.__version__, llvmlite.__version__
    return _digest(get_process_triple(), get_host_cpu_name(), features, asked, versions)


@cache
def _sources_digest(module: str) -> str:
    """Of a module, and of all in its package that it imports, however indirectly."""
    package, names, sources = module.partition(".")[0] + ".", [module], []
    for name in names:
        sources.append(text := Path(str(sys.modules[name].__file__)).read_text(encoding="utf-8"))
        imported = set(re.findall(r"^import ([\w.]+)", text, re.MULTILINE))
        for origin, members in re.findall(r"^from (\S+) import (\([^)]*|.*)", text, re.MULTILINE):
            imported |= {origin, *(f"{origin}.{member}" for member in re.findall(r"\w+", members))}
        loaded = (other for other in imported if other.startswith(package) and other in sys.modules)
        names += sorted(set(loaded) - set(names))
    return _digest(*sources)
