"""Notes the files that a model reads, so that its stored results aren't reused after an edit.

Python tells an audit hook of every file that it opens, and so of every module that it imports,
however late. It also tells of the arguments of a program that it starts, which may name files. The
files of Python itself, of installed libraries and of Cubeworks are left out.

A hook can't be removed, so this is used only by the command line and in workers.
"""

import hashlib
import os
import site
import stat
import sys
import sysconfig
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from cubeworks.models.errors import InputError

Files = dict[str, str]
"""For the name of each file, a digest of what it held."""

BESIDE_THE_MODEL = "<model>/"
"""Begins the name of a file in the model's folder, so that the folder can be moved or copied."""
MISSING, CHANGING = "missing", "changing"
"""In place of a digest: there was no such file, or it changed while the model was at work."""


class _Recording:
    def __init__(self) -> None:
        self.started = time.time_ns()
        self.read: dict[str, os.stat_result | None] = {}
        """The state of each file when it was first opened."""
        self.written: set[str] = set()


_recordings: list[_Recording] = []


@contextmanager
def recording(model: Path) -> Iterator[Files]:
    """Gives a mapping which, once the context is left, holds the files that were read in it."""
    _add_hook()
    files: Files = {}
    _recordings.append(noted := _Recording())
    try:
        yield files
    finally:
        _recordings.remove(noted)
    for path, before in noted.read.items():
        made_by_the_model = path in noted.written or (before and not _state(path))
        if not (made_by_the_model or _is_installed(path) or Path(path) == model):
            held = _digest(path)
            if held is not None:
                changed = _has_changed(path, before, noted.started)
                files[_name(path, model)] = CHANGING if changed else held


def edited_file(files: Mapping[str, str], model: Path) -> str | None:
    """The first of the files that no longer holds what it did."""
    for name, held in files.items():
        if _digest(_path(name, model)) != held:
            return name.removeprefix(BESIDE_THE_MODEL)
    return None


class SameFiles:
    """Makes sure that all the results of one command come from the same version of each file."""

    def __init__(self) -> None:
        self.files: Files = {}

    def add(self, files: Mapping[str, str]) -> None:
        """Data that changes under a model may be the output of a solver that it runs."""
        for name, held in files.items():
            if held == CHANGING and not name.endswith(".py"):
                continue
            if held == CHANGING or self.files.setdefault(name, held) != held:
                raise InputError(
                    f"{name.removeprefix(BESIDE_THE_MODEL)} was changed while a model was using "
                    "it, so the results before and after can't share a table"
                )


@cache
def _add_hook() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if not _recordings:
        return
    if event == "open":
        path, _, flags = arguments
        if flags & (os.O_TRUNC | os.O_EXCL):
            _note_written(path)
        elif not flags & os.O_WRONLY:
            _note_read(path)
    elif event == "os.rename":
        _note_written(arguments[1])
    elif event in ("sqlite3.connect", "ctypes.dlopen"):
        _note_read(arguments[0])
    elif event == "import":  # which has a path for a compiled module
        _note_read(arguments[1])
    elif event == "subprocess.Popen" and isinstance(words := arguments[1], list | tuple):
        for word in words:
            if (path := _as_path(word)) and _state(path):
                _note_read(path)


def _note_written(file: object) -> None:
    if path := _as_path(file):
        for noted in _recordings:
            noted.written.add(path)


def _note_read(file: object) -> None:
    if path := _as_path(file):
        for noted in _recordings:
            if path not in noted.read:
                noted.read[path] = _state(path)


def _as_path(file: object) -> str | None:
    """A module's bytecode stands for its source. A descriptor has no path."""
    if not isinstance(file, str | bytes | os.PathLike):
        return None
    path = os.fsdecode(file)
    if path.endswith(".pyc"):
        with suppress(ValueError):
            return source_from_cache(path)
    return path


def _state(path: str) -> os.stat_result | None:
    try:
        return Path(path).stat()
    except (OSError, ValueError):
        return None


def _has_changed(path: str, before: os.stat_result | None, started: int) -> bool:
    now = _state(path)
    if before is None or now is None:
        return before is not now
    return now.st_mtime_ns != before.st_mtime_ns or started < now.st_mtime_ns <= time.time_ns()


def _digest(path: str) -> str | None:
    """`None` for what stores nothing: a folder, a device, or a file that the system makes up as it
    is read, which is known by its false size."""
    if (state := _state(path)) is None:
        return MISSING
    if not stat.S_ISREG(state.st_mode):
        return None
    try:
        with Path(path).open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            return digest[:32] if file.tell() == state.st_size else None
    except OSError:
        return MISSING


def _is_installed(path: str) -> bool:
    return os.path.normcase(path).startswith(_library_folders())


@cache
def _library_folders() -> tuple[str, ...]:
    ours = Path(__file__).parents[2]
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [*site.getsitepackages(), site.getusersitepackages()]
    folders += [str(ours / name) for name in ("models", "reports", "data")]
    return tuple(os.path.normcase(folder + os.sep) for folder in folders)


def _name(path: str, model: Path) -> str:
    if Path(path).is_relative_to(model.parent):
        return BESIDE_THE_MODEL + Path(path).relative_to(model.parent).as_posix()
    return path


def _path(name: str, model: Path) -> str:
    if name.startswith(BESIDE_THE_MODEL):
        return str(model.parent / name.removeprefix(BESIDE_THE_MODEL))
    return name
