"""The bundled snakes, which a typed chain may well be one of."""

from functools import cache

from cubeworks.models.inputs.bundled import SOLD, bundled_files
from cubeworks.models.inputs.documents import parse_toml
from cubeworks.models.inputs.fields import current
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape
from cubeworks.models.snake.symmetry import spellings


def bundled_for(shape: Shape, loop: bool) -> dict[str, SnakePuzzle]:
    """Those for the same target, by their chain from any end."""
    return {
        chain: puzzle
        for puzzle in _bundled()
        if (puzzle.loop, puzzle.pins, _outline(puzzle.shape)) == (loop, (), _outline(shape))
        for chain in spellings(puzzle.chain, loop)
    }


def toys_for(shape: Shape, loop: bool) -> dict[str, str]:
    """The names of those that are on sale, which are known to fold."""
    bundled = bundled_for(shape, loop).items()
    return {chain: toy.name for chain, toy in bundled if (toy.source or "").startswith(SOLD)}


def _outline(shape: Shape) -> object:
    return sorted(shape.size) if shape.is_box else shape


@cache
def _bundled() -> list[SnakePuzzle]:
    from cubeworks.models.inputs.snake.fields import read_snake  # whose reader asks for the toys

    paths = (path for path in bundled_files().values() if path.parent.name == "snake")
    return [read_snake(current(parse_toml(p.read_text("utf-8"))), p.stem) for p in paths]
