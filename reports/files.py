"""Output files: checked before the work starts, and replaced whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from cubeworks.models.errors import InputError


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path] = ()) -> None:
    taken = {_identity(path): "an input" for path in inputs}
    for path in filter(None, outputs):
        with _explained(path):
            if path.is_dir():
                raise InputError(f"can't write {path}: it is a folder")
            if is_stream(path):
                continue
            if role := taken.get(_identity(path)):
                raise InputError(f"won't write {path}: it is {role}")
            if path.exists() and not os.access(path, os.W_OK):
                raise InputError(f"can't write {path}: it is read-only")
            taken[_identity(path)] = "already named for another output"
            tempfile.TemporaryFile(dir=path.resolve().parent).close()


def make_folder(path: Path) -> None:
    with _explained(path):
        path.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()


def is_stream(path: Path) -> bool:
    """A device or a pipe, such as /dev/stdout, is written to and never replaced."""
    return path.exists() and (
        not path.is_file() or (path.absolute().parts[1:2] == ("dev",) and path.is_symlink())
    )


@contextmanager
def replacing(path: Path, binary: bool = False) -> Iterator[IO[Any]]:
    def opened(file: Path, mode: str) -> IO[Any]:
        return file.open(mode + "b") if binary else file.open(mode, encoding="utf-8", newline="")

    with _explained(path):
        if is_stream(path):
            with opened(path, "a") as stream:
                yield stream
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name[:200]}.{os.getpid()}.tmp")
        try:
            with opened(draft, "w") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write(path: Path, content: str | bytes) -> None:
    with replacing(path, isinstance(content, bytes)) as stream:
        stream.write(content)


def _identity(path: Path) -> object:
    """The same for two names of one file, links included."""
    if path.exists():
        found = path.stat()
        return (found.st_dev, found.st_ino)
    return path.resolve()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        pass
    except FileNotFoundError:
        raise InputError(f"can't write {path}: its folder doesn't exist") from None
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from None
