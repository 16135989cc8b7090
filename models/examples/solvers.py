"""The snake cube as clauses in CPMpy, so that any solver that CPMpy knows can run it.

A chain of cubelets must fill a shape. Each joint is straight (S), a turn (T) or either (?), and a
pinned cubelet must be on its cell. There is a Boolean for each cubelet and cell.

It needs Cubeworks's extra `solvers`, which installs CPMpy and the SAT solvers of PySAT. To try
another solver, change `SOLVER`, or name one as `solver` under the puzzle's [data].

    python solvers.py solvers.toml --count
    cubeworks compare solvers.toml --methods cpsat,solvers.py --count
"""

from collections.abc import Iterator
from typing import Any

import cpmpy
from cpmpy.solvers.solver_interface import ExitStatus

import cubeworks

KIND = "snake"

Cell = tuple[int, int, int]

SOLVER = "pysat:cadical195" if "pysat" in cpmpy.SolverLookup.supported() else "ortools"
"""`cpmpy.SolverLookup.supported()` lists those that are installed."""


def answers(puzzle: cubeworks.SnakePuzzle) -> Iterator[list[Cell]]:
    """Cubeworks asks for as many as it needs. Running out claims that there are no more."""
    puzzle.require_only_data("solver")
    cells, name = puzzle.shape.cells, puzzle.data.get("solver", SOLVER)
    if name not in (installed := cpmpy.SolverLookup.supported()):
        raise cubeworks.InputError(f"solver must be one of {', '.join(installed)}, not {name!r}")
    at = [{cell: cpmpy.boolvar() for cell in cells} for _ in puzzle.joints]
    solver = cpmpy.SolverLookup.get(name, cpmpy.Model(list(rules(puzzle, at))))
    while finds_a_solution(solver):
        folding = [cell for cubelet in at for cell in cells if cubelet[cell].value()]
        yield folding
        # Its turned and mirrored images count as the same folding, so rule them out with it.
        for image in puzzle.shape.images(folding):
            solver += cpmpy.any([~cubelet[cell] for cubelet, cell in zip(at, image, strict=True)])


def finds_a_solution(solver: Any) -> bool:
    """False only with a proof. CPMpy's `solve` is also false for a solver that was interrupted."""
    try:
        if solver.solve():
            return True
    except Exception as error:
        if "keyboard interrupt" not in str(error):  # PySAT takes Ctrl-C for itself
            raise
        raise KeyboardInterrupt from None
    if solver.status().exitstatus != ExitStatus.UNSATISFIABLE:
        raise cubeworks.Stopped("the solver gave up without a proof")
    return False


def rules(puzzle: cubeworks.SnakePuzzle, at: list[dict[Cell, Any]]) -> Iterator[Any]:
    shape = puzzle.shape

    # Each cubelet takes one cell, and each cell holds one cubelet, unless it may be spare.
    for cubelet in at:
        yield cpmpy.sum(list(cubelet.values())) == 1
    for cell in shape.cells:
        cubelets = cpmpy.sum([cubelet[cell] for cubelet in at])
        yield cubelets == 1 if puzzle.fills_shape else cubelets <= 1

    # Cubelets that the cord joins are on neighbouring cells.
    for a, b in puzzle.links:
        for here, there in ((at[a], at[b]), (at[b], at[a])):
            for cell, neighbours in shape.beside.items():
                yield cpmpy.any([~here[cell], *(there[other] for other in neighbours)])

    # The two neighbours of a straight cubelet are in line, and those of a turn are not.
    for number, joint in enumerate(puzzle.joints):
        before, here, after = (at[(number + offset) % len(at)] for offset in (-1, 0, 1))
        for behind, cell, ahead in shape.lines:
            onwards = [after[ahead]] if ahead in after else []  # none beyond the shape
            if joint == "S":
                yield cpmpy.any([~before[behind], ~here[cell], *onwards])
            elif joint == "T" and onwards:
                yield ~before[behind] | ~after[ahead]

    # A pinned cubelet is on its cell.
    for number, cell in puzzle.pins:
        yield at[number][cell]


if __name__ == "__main__":
    cubeworks.main()
