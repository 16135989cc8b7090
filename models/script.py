"""Finds the model file that Python is running as a script."""

import sys
from pathlib import Path
from types import ModuleType

from cubeworks.models import model_file
from cubeworks.models.model_file import ModelFile, ModelSource


def is_being_imported() -> bool:
    """Whether some file is only being imported, or loaded as a method, and so is no script."""
    modules = [module for module in sys.modules.copy().values() if type(module) is ModuleType]
    unfinished = (getattr(vars(m).get("__spec__"), "_initializing", False) for m in modules)
    return model_file.loading.get() or any(unfinished)


def running_script() -> ModelFile:
    """A profiler may keep `__main__` for itself. The script is then loaded as any model file."""
    source, main = ModelSource.read(Path(sys.argv[0])), sys.modules["__main__"]
    if Path(getattr(main, "__file__", "")).resolve() == source.path.resolve():
        return source.running_as(main)
    return source.load()
