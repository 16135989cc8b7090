"""A puzzle's `[data]` table, which is there for a model file to read."""

from collections.abc import Collection, Iterable
from typing import Any, NoReturn

from cubeworks.models.errors import InputError, did_you_mean


class MissingData(InputError, KeyError):
    def __str__(self) -> str:
        return str(self.args[0])


class Data(dict[str, Any]):
    """Its values are those that JSON has. A key that is missing is a fault of the puzzle file."""

    def __missing__(self, key: str) -> NoReturn:
        advice = f"; {did_you_mean(str(key), self)}" if self else ""
        raise MissingData(f"the puzzle has no {key!r} under [data]{advice}")


def refuse_ignored(data: Data, obeyed_keys: Collection[str], rules: Iterable[str] = ()) -> None:
    """Raises `InputError` if a model would ignore a key of `data`, or any of these other rules."""
    ignored = [*rules, *(f"{key!r} under [data]" for key in data if key not in obeyed_keys)]
    if ignored:
        raise InputError(f"this model doesn't obey {' or '.join(ignored)}")
