"""Output files: checked before the work starts, and replaced whole or not at all."""

import os
import signal
import stat
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from cubeworks.models.errors import InputError, reader_gone, writing

_ENDING_SIGNALS = [s for s in signal.Signals if s.name in ("SIGTERM", "SIGHUP")]

PROTO, GRAPHML = "a CP-SAT text proto", "GraphML"
_OTHERS = (
    "mps lp cnf wcnf dimacs opb smt2 fzn mzn nl pb bin gml gexf dot gv net "
    "json csv toml py gz zip html png svg pdf"
)
MODEL_SUFFIXES = {
    **dict.fromkeys([".pbtxt", ".textproto", ".txtpb"], PROTO),
    ".graphml": GRAPHML,
}
_FORMATS = {
    **MODEL_SUFFIXES,
    ".proto": PROTO,
    ".xml": GRAPHML,
    **{f".{suffix}": suffix for suffix in _OTHERS.split()},
}


def named(name: str | os.PathLike[str]) -> Path:
    """The path of an output. `Path` alone would drop the slash that says it is a folder."""
    if os.path.basename(name) in ("", ".") and not Path(name).is_dir():  # noqa: PTH119
        raise InputError(f"can't write {name}: it names a folder, not a file")
    return Path(name)


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path] = ()) -> None:
    """Refuses an output that can't be written, or that is an input or another output."""
    taken: dict[object, str] = {}
    with suppress(OSError, ValueError, AttributeError):  # there may be no standard input
        redirected = os.fstat(sys.stdin.fileno())
        taken[redirected.st_dev, redirected.st_ino] = "the standard input"
    for path in inputs:
        with suppress(OSError):  # reading it will say what is wrong
            taken[_identity(path)] = "an input"
    for path in filter(None, outputs):
        with writing(path):
            identity = _identity(path)
            if path.is_dir():
                raise InputError(f"can't write {path}: it is a folder")
            if is_stream(path):
                continue
            if role := taken.get(identity):
                raise InputError(f"won't write {path}: it is {role}")
            taken[identity] = "already named for another output"
            _try_opening(path)
            _try_writing_in(path.resolve().parent)


def _try_opening(path: Path) -> None:
    """On Windows a file that Excel has open passes `os.access`, and yet can't be replaced."""
    try:
        os.close(os.open(path, os.O_WRONLY))
    except FileNotFoundError:
        pass
    except PermissionError:
        raise InputError(
            f"can't write {path}: it is read-only, or another program has it open"
        ) from None


def make_folder(path: Path) -> None:
    with writing(path):
        _identity(path)
        path.mkdir(parents=True, exist_ok=True)
        _try_writing_in(path)


def _try_writing_in(folder: Path) -> None:
    import tempfile  # which is slow to import, and most commands write no file

    tempfile.TemporaryFile(dir=folder).close()


def is_stream(path: Path) -> bool:
    """A device or a pipe, such as /dev/stdout, is written to and never replaced."""
    if not os.path.exists(path):  # noqa: PTH110 - unlike Path's, it takes any name
        return False
    return not path.is_file() or (path.absolute().parts[1:2] == ("dev",) and path.is_symlink())


@contextmanager
def replacing(path: Path, binary: bool = False) -> Iterator[IO[Any]]:
    def opened(file: Path, mode: str) -> IO[Any]:
        return file.open(mode + "b") if binary else file.open(mode, encoding="utf-8", newline="")

    with writing(path):
        _identity(path)
        if is_stream(path):
            try:
                with opened(path, "a") as stream:
                    yield stream
            except OSError as error:
                if not reader_gone(error):
                    raise
            return
        target = path.resolve()
        with _draft(target.parent) as draft:
            with opened(draft, "x") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            draft.replace(target)


def write(path: Path, content: str | bytes) -> None:
    with replacing(path, isinstance(content, bytes)) as stream:
        stream.write(content)


@contextmanager
def _draft(folder: Path) -> Iterator[Path]:
    """A name for a file that is removed afterwards, even if a signal ends the process."""
    draft = folder / f".cubeworks-{os.urandom(6).hex()}.tmp"

    def end(number: int, _frame: object) -> None:
        draft.unlink(missing_ok=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    in_main = threading.current_thread() is threading.main_thread()
    deadly = [s for s in _ENDING_SIGNALS if in_main and signal.getsignal(s) == signal.SIG_DFL]
    try:
        for number in deadly:
            signal.signal(number, end)
        yield draft
    finally:
        draft.unlink(missing_ok=True)
        for number in deadly:
            signal.signal(number, signal.SIG_DFL)


def _identity(path: Path) -> object:
    """The same for two names of one file, links included.

    Raises `OSError` for a name that no file can have, such as a loop of links or one too long.
    """
    try:
        found = path.stat()
    except FileNotFoundError:
        return path.resolve()
    return (found.st_dev, found.st_ino)


def write_model(path: Path, text: str, format: str) -> None:
    """Refuses a suffix that would promise another format."""
    if _FORMATS.get(path.suffix.lower(), format) != format:
        suffix = ".graphml" if format == GRAPHML else ".txt"
        raise InputError(
            f"this model is written as {format}, which {path.suffix} doesn't mean; use {suffix}"
        )
    write(path, text)
