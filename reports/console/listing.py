"""The bundled puzzles and the methods, for `list`."""

from cubeworks.models.families import FAMILIES
from cubeworks.models.inputs.bundled import bundled_files
from cubeworks.models.inputs.files import load
from cubeworks.models.run.methods import METHODS
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.reports.captions import printable, wrapped
from cubeworks.reports.starters import starters


def listing() -> str:
    lines = []
    for kind in FAMILIES:
        lines += ["", f"Bundled {kind} cubes"]
        for stem, path in bundled_files().items():
            if path.parent.name == kind:
                puzzle = load(path)
                place = puzzle.shape if isinstance(puzzle, SnakePuzzle) else puzzle.board
                lines.append(printable(f"  {stem:<17}{puzzle.name} ({place})"))
        lines += ["", f"Methods for {kind} cubes"]
        lines += [f"  {m.name:<17}{m.summary}" for m in METHODS.values() if m.kind == kind]
    return "\n".join(
        [
            *lines[1:],
            "",
            "The default method, auto, chooses among them by the puzzle's size and rules.",
            "",
            *wrapped(f"`cubeworks new` copies these models: {', '.join(starters())}."),
        ]
    )
