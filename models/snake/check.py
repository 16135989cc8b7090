"""Walks a folding against the rules. It shares no logic with the methods."""

from collections.abc import Sequence
from itertools import accumulate, product

from cubeworks.models.snake.puzzle import Folding, SnakePuzzle
from cubeworks.models.snake.shape import MOTIONS, Cell, Shape, add, cross, dot, move, subtract


def fault(puzzle: SnakePuzzle, cells: Sequence[Cell]) -> str | None:
    """The first rule that the folding breaks, in words, or `None` if it is legal."""
    size = len(puzzle.joints)
    if len(cells) != size:
        return f"the folding has {len(cells)} cubelets, but the chain has {size}"
    pins = dict(puzzle.pins)
    taken: dict[Cell, int] = {}
    for cubelet, cell in enumerate(cells):
        if cubelet and (problem := _link_fault(puzzle, cells, cubelet)):
            return problem
        if cell in taken:
            return f"cubelet {cubelet + 1} runs into cubelet {taken[cell] + 1} at {cell}"
        if cell not in puzzle.shape.index:
            return f"cubelet {cubelet + 1} at {cell} is outside the {puzzle.shape}"
        if pins.get(cubelet, cell) != cell:
            return f"cubelet {cubelet + 1} is at {cell}, but is pinned to {pins[cubelet]}"
        taken[cell] = cubelet
    made = list(accumulate(puzzle.folded, add, initial=(0, 0, 0)))
    if puzzle.folded and not congruent(made, cells[: len(made)]):
        return f"the first {len(made)} cubelets don't lie as they are already folded"
    if puzzle.loop:
        return _link_fault(puzzle, cells, size) or _link_fault(puzzle, cells, size + 1)
    return None


def fault_in_part(puzzle: SnakePuzzle, cells: Sequence[Cell]) -> str | None:
    """Likewise for the first cubelets alone, wherever they lie."""
    taken: dict[Cell, int] = {}
    for cubelet, cell in enumerate(cells):
        if cubelet and (problem := _link_fault(puzzle, cells, cubelet)):
            return problem
        if taken.setdefault(cell, cubelet) != cubelet:
            return f"it runs cubelet {cubelet + 1} into cubelet {taken[cell] + 1}"
    return None


def _link_fault(puzzle: SnakePuzzle, cells: Sequence[Cell], step: int) -> str | None:
    """Checks the link into cubelet `step`, and the joint that this link completes."""
    here, middle = step % len(cells), (step - 1) % len(cells)
    (x, y, z), (u, v, w) = cells[here], cells[middle]
    if abs(x - u) + abs(y - v) + abs(z - w) != 1:
        return f"cubelet {here + 1} at {cells[here]} is not next to cubelet {middle + 1}"
    if step < 2:
        return None
    straight = cells[step - 2] == (2 * u - x, 2 * v - y, 2 * w - z)
    joint = puzzle.chain[middle if puzzle.loop else middle - 1]
    if joint == "S" and not straight:
        return f"the folding turns at cubelet {middle + 1}, whose joint is straight"
    if joint == "T" and straight:
        return f"the folding goes straight through cubelet {middle + 1}, whose joint is a turn"
    return None


def congruent(a: Sequence[Cell], b: Sequence[Cell]) -> bool:
    """Whether turning the one chain, without mirroring it, can give the other."""
    return _in_own_frame(a) == _in_own_frame(b)


def _in_own_frame(cells: Sequence[Cell]) -> list[list[int]]:
    moves = list(map(subtract, cells[1:], cells))
    frame = moves[:1] + [move for move in moves if not dot(move, moves[0])][:1]
    if len(frame) == 2:
        frame.append(cross(*frame))
    return [[dot(move, way) for way in frame] for move in moves]


def moved_in(puzzle: SnakePuzzle, cells: Folding) -> Folding:
    """Cells that stick out of the shape may count from another origin, or along other axes."""
    inside = puzzle.shape.index.__contains__
    if all(map(inside, cells)):
        return cells
    shift = subtract(puzzle.shape.corner, Shape(cells).corner)
    turned = set_down(puzzle, list(map(subtract, cells[1:], cells)))
    ways = cells, tuple(add(cell, shift) for cell in cells), tuple(turned)
    return max(ways, key=lambda way: sum(map(inside, way)))


def set_down(puzzle: SnakePuzzle, moves: Sequence[Cell]) -> list[Cell]:
    """The cells of a fold given as moves, turned or mirrored to go furthest in the shape."""
    pins, cells = dict(puzzle.pins), puzzle.shape.cells

    def laid(moves: Sequence[Cell], axes: Sequence[int], signs: Sequence[int]) -> list[Cell]:
        (i, j, k), (a, b, c) = axes, signs
        turned = ((a * move[i], b * move[j], c * move[k]) for move in moves)
        return list(accumulate(turned, add, initial=(0, 0, 0)))

    def fits(cubelet: int, cell: Cell) -> bool:
        return cell in puzzle.shape.index and pins.get(cubelet, cell) == cell

    def reach(fold: list[Cell], start: Cell) -> int:
        misfits = (n for n, cell in enumerate(fold) if not fits(n, add(start, cell)))
        return next(misfits, len(fold))

    # A mirror image comes last, as it can't go on from a folded part.
    x, y, z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
    motions = sorted(MOTIONS, key=lambda m: cross(move(m, x), move(m, y)) != move(m, z))
    folds = [laid(moves[: len(cells)], *motion) for motion in motions]
    # The corners set a mark to beat, and then one cubelet rules out most other starts.
    furthest = max(1, *(reach(fold, cells[end]) for fold in folds for end in (0, -1))) - 1
    best = motions[0], cells[0]
    for (motion, fold), start in product(zip(motions, folds, strict=True), cells):
        if furthest == len(fold):
            break
        if fits(furthest, add(start, fold[furthest])) and (inside := reach(fold, start)) > furthest:
            best, furthest = (motion, start), inside
    return [add(best[1], cell) for cell in laid(moves, *best[0])]
