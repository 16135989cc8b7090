"""Routes and folds as people write them."""

import re
from itertools import pairwise

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits, values
from cubeworks.models.rolling.die import MOVES, Cell
from cubeworks.models.rolling.route import Route
from cubeworks.models.snake import shape
from cubeworks.models.snake.check import set_down
from cubeworks.models.snake.puzzle import TURN, SnakePuzzle

_ROLL_LETTERS = {**{roll: roll for roll in MOVES}, "N": "F", "E": "R", "S": "B", "W": "L"}
_FOLD_LETTERS = dict(zip("RLFBUD", shape.DIRECTIONS, strict=True))
_WORDS = r"(?:FORWARD|BACKWARD)S?|FRONT|BACK|LEFT|RIGHT|UP|DOWN|NORTH|EAST|SOUTH|WEST"
_BETWEEN = r"""[\s,;/\->\u2192.\[\]"']+"""


class Illegal(Exception):
    """The answer can be read, but isn't even a sequence of single steps."""


def read_route(text: str, start: Cell) -> Route:
    """`FFRR`, `F2 R2`, `N/E/S/W`, `FR(FFRR)25F`, or the cells from the start on."""
    text = _tidy(text)
    cells = _cells(text)
    if cells is None:
        return _rolls(text)
    try:
        return _through(cells, start)
    except Illegal as illegal:
        # Squares such as f2 and e3 could be rolls with their counts.
        try:
            return _rolls(text)
        except InputError:
            raise illegal from None


def read_fold(text: str, puzzle: SnakePuzzle) -> list[shape.Cell]:
    """A letter of UDLRFB or a vector for each move or each segment, or the cubelets' cells."""
    text, size = _tidy(text), len(puzzle.joints)
    if numbers := _numbers(text):
        if len(numbers) % 3:
            raise InputError(f"{len(numbers)} numbers can't be cells of three numbers each")
        moves = [values.cell_in_space(numbers[i : i + 3]) for i in range(0, len(numbers), 3)]
        if not set(moves) <= set(shape.DIRECTIONS):
            return moves
    else:
        groups = _groups(text, "".join(_FOLD_LETTERS))
        if not groups or sum(len(letters) * times for letters, times in groups) > limits.CUBELETS:
            raise InputError(f"a fold has from 1 to {limits.CUBELETS:,} moves")
        moves = [_FOLD_LETTERS[letter] for letters, times in groups for letter in letters * times]
    runs = puzzle.joints[1:-1].split(TURN)
    if len(moves) == len(runs) and all(a != b for a, b in pairwise(moves)):
        moves = [move for move, run in zip(moves, runs, strict=True) for _ in range(len(run) + 1)]
    if puzzle.loop and len(moves) == size:
        if any(map(sum, zip(*moves, strict=True))):
            raise Illegal("the moves don't bring the loop back to its first cubelet")
        moves.pop()
    return set_down(puzzle, moves)


def _tidy(text: str) -> str:
    if len(text) > limits.ROUTE_CHARACTERS:
        raise InputError(f"the answer is past the limit of {limits.ROUTE_CHARACTERS:,} characters")
    return re.sub(_WORDS, lambda word: word[0][0], values.plain(text).upper())


def _numbers(text: str) -> list[int]:
    """The numbers of a text that has nothing else but brackets and separators."""
    if re.search(r"[^-\d\s,;()\[\]>\u2192]", text):
        return []
    return [values.integer(number) for number in re.findall(r"(?:(?<![\d)])-)?\d+", text)]


def _cells(text: str) -> list[Cell] | None:
    if numbers := _numbers(text):
        if len(numbers) % 2:
            raise InputError(f"{len(numbers)} numbers can't be cells of two numbers each")
        return list(zip(numbers[::2], numbers[1::2], strict=True))
    words = [word for word in re.split(_BETWEEN, text) if word]
    if words and all(re.fullmatch(r"[A-Z][1-9]\d{0,5}", word) for word in words):
        return [values.cell(word) for word in words]
    return None


def _through(cells: list[Cell], start: Cell) -> Route:
    if cells[0] != start:
        raise Illegal(f"the route begins at {cells[0]}, not at the start {start}")
    roll_for = {move: roll for roll, move in MOVES.items()}
    rolls = []
    for number, (a, b) in enumerate(pairwise(cells), 1):
        if (move := (b[0] - a[0], b[1] - a[1])) not in roll_for:
            raise Illegal(f"roll {number} goes from {a} to {b}, which are not neighbours")
        rolls.append(roll_for[move])
    return Route.of("".join(rolls))


def _rolls(text: str) -> Route:
    table = str.maketrans(_ROLL_LETTERS)
    groups = _groups(text, "".join(_ROLL_LETTERS))
    return Route.of((letters.translate(table), times) for letters, times in groups)


def _groups(text: str, alphabet: str) -> list[tuple[str, int]]:
    """Letters and bracketed groups of letters, each perhaps with a count after it."""
    text = re.sub(_BETWEEN, " ", text)
    if re.search(r"\d +\d", text):
        raise InputError(f"can't read {values.shown(text)}: two counts follow each other")
    text = text.replace(" ", "")
    letter, count = f"[{alphabet}]", r"(?:[X*×^]?(\d{1,30}))?"
    group = re.compile(rf"\(((?:{letter}\d{{0,3}})+)\){count}|({letter}){count}")
    groups, at = [], 0
    while at < len(text):
        if not (found := group.match(text, at)):
            raise InputError(
                f"can't read the answer from {values.shown(text[at:])} on; write cells, or the "
                f"letters {' '.join(alphabet)} with counts as in F2 or (FR)3"
            )
        inside = re.findall(r"(\D)(\d*)", found[1] or found[3])
        times = int(found[2] or found[4] or 1)
        if times > limits.REPEATS or sum(int(n or 1) for _, n in inside) > limits.ROUTE_CHARACTERS:
            raise InputError(f"a count in {values.shown(found[0])} is past the limit")
        groups.append(("".join(move * int(n or 1) for move, n in inside), times))
        at = found.end()
    return groups
