"""The modules that a model file imports from its own folder, as a script may.

Python keeps one module under each name for a whole process. These must be run afresh with their
file, and mustn't be found by another file or by our caller. So they are in `sys.modules` only while
their file is running, and any that the caller has imported from that folder are set aside for it.
"""

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

_lock = threading.RLock()
_running: list["SideModules"] = []
"""On any thread. The modules of the last are the ones in `sys.modules`."""
_set_aside: dict[str, ModuleType] = {}
"""The caller's own."""


class SideModules:
    """While it is `installed`, this is one of Python's import finders."""

    def __init__(self, folder: Path) -> None:
        self._folder = str(folder)
        self.modules: dict[str, ModuleType] = {}
        """By name, each after those that it imports."""

    def already_imported(self) -> dict[str, ModuleType]:
        """What `sys.modules` has from the folder."""
        modules = {name: m for name, m in sys.modules.copy().items() if type(m) is ModuleType}
        return {name: m for name, m in modules.items() if self._holds(vars(m).get("__spec__"))}

    @contextmanager
    def loading(self) -> Iterator[None]:
        """For running the file itself. No other thread changes the modules meanwhile."""
        invalidate_caches()  # or a module that has just been written may not be seen
        with _lock, self.installed():
            yield

    @contextmanager
    def installed(self) -> Iterator[None]:
        with _lock:
            if _running:
                _running[-1]._withdraw()
            for name in self.already_imported():
                _set_aside[name] = sys.modules.pop(name)
            _running.append(self)
            sys.modules.update(self.modules)
            sys.path.insert(0, self._folder)
            sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        try:
            yield
        finally:
            with _lock:
                sys.meta_path.remove(self)
                sys.path.remove(self._folder)
                _running.remove(self)
                self._withdraw()
                if _running:
                    sys.modules.update(_running[-1].modules)
                else:
                    sys.modules.update(_set_aside)
                    _set_aside.clear()

    def _withdraw(self) -> None:
        self.modules.update(self.already_imported())
        for name, module in self.modules.items():
            if sys.modules.get(name) is module:
                del sys.modules[name]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if self is not _running[-1] or not (spec and spec.origin and self._holds(spec)):
            return None
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = _FreshLoader(name, spec.origin, self.modules)
        return spec

    def _holds(self, spec: ModuleSpec | None) -> bool:
        """Whether a module is named from the folder. One in a `.venv` below it is not."""
        if spec is None or (top := spec.name.partition(".")[0]) == "cubeworks":
            return False
        place = spec.origin or next(iter(spec.submodule_search_locations or ()), "")
        stem = f"{self._folder.rstrip(os.sep)}{os.sep}{top}"
        return place == stem or place.startswith((f"{stem}.py", stem + os.sep))


class _FreshLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, modules: dict[str, ModuleType]) -> None:
        super().__init__(name, path)
        self._modules = modules

    def get_code(self, fullname: str) -> CodeType:
        """Cached bytecode would hide an edit that kept the file's size, within the same second."""
        return self.source_to_code(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        self._modules[self.name] = module
