"""From an entry to its `Result`, whatever goes wrong on the way."""

from cubeworks.models.errors import InputError
from cubeworks.models.inputs.files import Entry
from cubeworks.models.inputs.snake.advice import suggest, with_suggestions
from cubeworks.models.inputs.snake.chains import Miscopied
from cubeworks.models.options import Options
from cubeworks.models.result import Result, Status, Suggestion
from cubeworks.models.run.methods import Method
from cubeworks.models.run.monitor import Monitor
from cubeworks.models.run.solve import solve


def solve_entry(
    entry: Entry,
    options: Options,
    monitor: Monitor,
    method: Method | None = None,
    diagnose: bool = False,
) -> Result:
    try:
        result = solve(entry.puzzle(), options, monitor, method)
        return with_suggestions(result, options, monitor) if diagnose else result
    except InputError as error:
        typed = error.typed if diagnose and isinstance(error, Miscopied) else None
        found = suggest(typed, options, monitor) if typed else ()
        return failure(entry, Status.INVALID, str(error), found)
    except Exception as error:  # our own fault, which mustn't take the rest of a batch with it
        return failure(entry, Status.ERROR, f"internal error: {type(error).__name__}: {error}")


def failure(
    entry: Entry, status: Status, reason: str, suggestions: tuple[Suggestion, ...] = ()
) -> Result:
    name, kind = entry.identify()
    return Result(
        name=name, kind=kind, status=status, reason=reason, suggestions=suggestions or None
    )
