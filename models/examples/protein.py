"""The HP model of protein folding, as a snake with an objective.

Each cubelet is hydrophobic (H) or polar (P). The chain may bend anywhere, and must stay in its box.
Two H cubelets that touch and aren't joined make a contact. A folding costs -1 for each contact.

The puzzle file gives a chain of slots, a box, `spare`, and the letters as `sequence` under [data].

    python protein.py protein.toml
"""

from collections.abc import Sequence
from itertools import combinations, product
from math import dist
from types import SimpleNamespace
from typing import Any

from ortools.sat.python import cp_model

import cubeworks

KIND = "snake"
STEPS = [(-1, 0, 0), (0, -1, 0), (0, 0, -1), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
SETTINGS = {
    "num_workers": 2,
    "num_full_subsolvers": 2,
    "subsolvers": ["core", "no_lp"],  # one raises the bound, and the other finds foldings early
    "linearization_level": 0,  # a relaxation can spread a cubelet over cells, and bounds nothing
    "cp_model_probing_level": 0,  # trying each Boolean in advance fixes too few to pay
    "use_sat_inprocessing": False,  # and so does simplifying again during the search
    "symmetry_level": 0,  # the model has broken the symmetries already
}

Cell = tuple[int, ...]
Flags = dict[Cell, cp_model.IntVar]  # a Boolean for each of some cells


def build_model(puzzle: cubeworks.SnakePuzzle) -> Any:
    """One cubelet, the anchor, stays at (0, 0, 0), and the box moves round it. So the solver meets
    each folding once, and not once for each place that it could have in the box."""
    if set(puzzle.chain) - {"?"} or puzzle.pins or puzzle.folded or not puzzle.shape.is_box:
        raise cubeworks.InputError("a protein is all slots (?), in a box, with no cubelet in place")
    cp, sides, hydrophobic = cp_model.CpModel(), puzzle.shape.size, h_cubelets(puzzle)
    anchor = hydrophobic[len(hydrophobic) // 2] if hydrophobic else 0
    at = [  # at[k][cell] is true if cubelet k is on that cell, as seen from the anchor
        {cell: cp.new_bool_var(f"cubelet {k} at {cell}") for cell in reach(abs(k - anchor), sides)}
        for k in range(len(puzzle.joints))
    ]
    add_chain(cp, at, puzzle)
    positions = add_box(cp, at, sides)
    break_symmetries(cp, at[(anchor + 1) % len(at)], at[anchor - 1], sides)
    # Along an axis, each H but the first of its run touches the H before it.
    holds_h = mark_cells(cp, [at[k] for k in hydrophobic])
    axes = [axis for axis in range(3) if sides[axis] > 1]
    touching = sum(len(hydrophobic) - count_runs(cp, holds_h, axis) for axis in axes)
    joined = sum(a in hydrophobic and b in hydrophobic for a, b in puzzle.links)
    cp.minimize(joined - touching)
    return SimpleNamespace(puzzle=puzzle, cp=cp, positions=positions, parameters=dict(SETTINGS))


def reach(steps: int, sides: Sequence[int]) -> list[Cell]:
    """Where so many steps from the anchor can end. Each step changes colour, as on a chessboard."""
    cells = product(*(range(-min(steps, side - 1), min(steps, side - 1) + 1) for side in sides))
    return [cell for cell in cells if sum(map(abs, cell)) in range(steps, -1, -2)]


def add_chain(cp: cp_model.CpModel, at: list[Flags], puzzle: cubeworks.SnakePuzzle) -> None:
    """Each cubelet takes a cell of its own, beside those of the cubelets that it is joined to."""
    for cubelet in at:
        cp.add_exactly_one(cubelet.values())
    for cell in sorted(set().union(*at)):
        cp.add_at_most_one(cubelet[cell] for cubelet in at if cell in cubelet)
    for a, b in puzzle.links:
        for here, there in ((at[a], at[b]), (at[b], at[a])):
            for cell in here:
                cp.add_bool_or([~here[cell], *(there[c] for c in beside(cell) if c in there)])


def add_box(cp: cp_model.CpModel, at: list[Flags], sides: Sequence[int]) -> list[list[Any]]:
    """The box holds every cubelet. Returns the x, y and z of each, from the box's corner."""
    positions: list[list[Any]] = [[] for _ in at]
    for axis, side in enumerate(sides):
        offset = cp.new_int_var(0, side - 1, f"the anchor's {'xyz'[axis]} in the box")
        for cubelet, position in zip(at, positions, strict=True):
            position.append(offset + sum(cell[axis] * there for cell, there in cubelet.items()))
            for cell, there in cubelet.items():
                cp.add_linear_constraint(offset + cell[axis], 0, side - 1).only_enforce_if(there)
    return positions


def break_symmetries(cp: cp_model.CpModel, one: Flags, other: Flags, sides: Sequence[int]) -> None:
    """Two cubelets have a pair of coordinates on each axis. A mirror can make each pair positive,
    and axes with equal sides can change places, so that their pairs come in order."""
    alike = [(a, b) for a, b in combinations(range(3), 2) if sides[a] == sides[b]]
    for here, there in product(one, other):
        pairs = list(zip(here, there, strict=True))
        if min(pairs) < (0, 0) or any(pairs[a] < pairs[b] for a, b in alike):
            cp.add_bool_or([~one[here], ~other[there]])


def mark_cells(cp: cp_model.CpModel, at: list[Flags]) -> Flags:
    """For each cell, whether it holds one of these cubelets."""
    holds = {cell: cp.new_bool_var(f"H at {cell}") for cell in sorted(set().union(*at))}
    for cell, held in holds.items():
        cp.add_exactly_one([~held, *(cubelet[cell] for cubelet in at if cell in cubelet)])
    for colour in (0, 1):  # how many lie on each colour follows, but the solver wouldn't see it
        cubelets = [cubelet for cubelet in at if any(sum(c) % 2 == colour for c in cubelet)]
        cp.add(sum(holds[cell] for cell in holds if sum(cell) % 2 == colour) == len(cubelets))
    return holds


def count_runs(cp: cp_model.CpModel, holds_h: Flags, axis: int) -> Any:
    """A run of H begins at each cell that holds one, if the cell before it doesn't."""
    begins = {cell: cp.new_bool_var(f"a run begins at {cell} on axis {axis}") for cell in holds_h}
    for cell, held in holds_h.items():
        before = holds_h.get(beside(cell)[axis], cp.new_constant(0))
        cp.add_bool_or([begins[cell], ~held, before])
        cp.add_bool_and([held, ~before]).only_enforce_if(begins[cell])
    return sum(begins.values())


def beside(cell: Cell) -> list[Cell]:
    return [(cell[0] + x, cell[1] + y, cell[2] + z) for x, y, z in STEPS]


def h_cubelets(puzzle: cubeworks.SnakePuzzle) -> list[int]:
    puzzle.require_only_data("sequence")
    sequence, size = puzzle.data["sequence"], len(puzzle.joints)
    if not isinstance(sequence, str) or len(sequence) != size or set(sequence) - {"H", "P"}:
        raise cubeworks.InputError(
            f"sequence must have an H or a P for each of the {size} cubelets, not {sequence!r}"
        )
    return [cubelet for cubelet, letter in enumerate(sequence) if letter == "H"]


def contacts(puzzle: cubeworks.SnakePuzzle, folding: Sequence[Cell]) -> list[tuple[int, int]]:
    """The pairs of H cubelets that touch and aren't joined."""
    pairs = combinations(h_cubelets(puzzle), 2)
    touching = [(a, b) for a, b in pairs if dist(folding[a], folding[b]) == 1]
    return [(a, b) for a, b in touching if not {(a, b), (b, a)} & set(puzzle.links)]


def cost_of(puzzle: cubeworks.SnakePuzzle, folding: Sequence[Cell]) -> int:
    return -len(contacts(puzzle, folding))


def check_answer(puzzle: cubeworks.SnakePuzzle, folding: Sequence[Cell]) -> str | None:
    """A protein obeys just the rules of a snake."""
    return cubeworks.broken_rule(puzzle, folding)


def draw_answer(puzzle: cubeworks.SnakePuzzle, folding: Sequence[Cell]) -> cubeworks.Drawing:
    """How the terminal, the picture and the page show a folding, with its contacts as pairs."""
    h, p = cubeworks.Mark("H", "orange", "hydrophobic"), cubeworks.Mark("P", "white", "polar")
    cubelets = [h if letter == "H" else p for letter in puzzle.data["sequence"]]
    pairs = contacts(puzzle, folding) if folding else []
    caption = f"Contacts: {len(pairs)}." if folding else ""
    return cubeworks.Drawing(cubelets=cubelets, pairs=pairs, caption=caption)


if __name__ == "__main__":
    cubeworks.main()
