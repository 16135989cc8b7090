"""The model files that `cubeworks new` copies, each with a puzzle to run it on."""

import shlex
from pathlib import Path

from cubeworks.models import saving
from cubeworks.models.errors import InputError, did_you_mean
from cubeworks.models.inputs.bundled import bundled_files

_MODELS = Path(saving.__file__).parent
_SCRIPTS = {
    "snake": ("snake/model.py", "classic"),
    "rolling": ("rolling/model.py", "dice"),
    "tour": ("rolling/tour.py", "harris-closed"),
    "route": ("rolling/formulations/route.py", "chessboard"),
}


def starters() -> dict[str, tuple[Path, Path]]:
    bundled = bundled_files()
    found = {name: (_MODELS / file, bundled[puzzle]) for name, (file, puzzle) in _SCRIPTS.items()}
    for path in sorted(
        [*_MODELS.glob("snake/formulations/[!_]*.py"), *_MODELS.glob("examples/[!_]*.py")]
    ):
        own = path.with_suffix(".toml")
        found[path.stem] = (path, own if own.exists() else bundled["classic"])
    return found


def copy_starter(name: str, file: Path | None) -> str:
    """Returns how to run the copy."""
    if not (sources := starters().get(name.lower().removeprefix("cpsat-"))):
        raise InputError(f"there is no model {name[:50]!r}; {did_you_mean(name, starters())}")
    script = file or Path(name)
    script = script if script.suffix == ".py" else script.with_name(script.name + ".py")
    targets = (script, script.with_suffix(".toml"))
    saving.check_outputs(targets)
    if taken := [path for path in targets if path.exists() or path.is_symlink()]:
        raise InputError(
            f"{taken[0]} exists already; give another name, as in `new {name} mine.py`"
        )
    for source, target in zip(sources, targets, strict=True):
        saving.write(target, source.read_bytes())
    command = shlex.join(["python", *map(str, targets)])
    return f"Wrote the model {targets[0]} and the puzzle {targets[1]}. To run it: {command}"
