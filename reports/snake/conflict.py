"""What `--explain` found, marked on the flat chain."""

from cubeworks.models.result import Result
from cubeworks.models.snake.puzzle import SLOT, SnakePuzzle
from cubeworks.reports.captions import counted, wrapped
from cubeworks.reports.snake.steps import flat_chain
from cubeworks.reports.snake.text import chain_lines


def conflict_lines(puzzle: SnakePuzzle, result: Result) -> list[str]:
    chain, pins = result.conflict or "", result.conflict_pins or ()
    joints = [k for k, joint in enumerate(chain, 1 if puzzle.loop else 2) if joint != SLOT]
    if not joints and not pins:
        return wrapped("No joint or pin is to blame: it doesn't fold even with all of them freed.")
    parts = [
        counted(len(found), what) for found, what in ((joints, "joint"), (pins, "pin")) if found
    ]
    words = f"The conflict lies in {' and '.join(parts)}, whatever the rest may be. " + (
        "Freeing any one of them as well lets it fold."
        if result.conflict_minimal
        else "The search was stopped, so this is only the smallest such set so far."
    )
    labels = [
        f"{k}{'*' * (k in joints)}{'@' * (k in pins)}" for k in range(1, len(puzzle.joints) + 1)
    ]
    return [
        *wrapped(f"{words} A * marks such a joint{', and an @ such a pin' * bool(pins)}:"),
        "",
        *chain_lines(flat_chain(puzzle, None), labels),
        "",
        "With ? for each joint that isn't needed, the chain is:",
        *wrapped(chain, "  "),
    ]
