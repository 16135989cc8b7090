"""Why a chain can't be folded: a set of joints and pins that conflict, with none to spare.

Each joint and pin is a *demand*. Drop one, and solve the puzzle again by the same method. If the
rest still conflict it wasn't needed. If they fold, it is needed, whatever else is dropped.
"""

from dataclasses import replace

from cubeworks.models.family import SolveAgain
from cubeworks.models.result import Result, Status
from cubeworks.models.search import Search
from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, TURN, SnakePuzzle

Demand = tuple[str, int]
"""A cubelet's "joint" or its "pin"."""


def explained(
    result: Result, puzzle: SnakePuzzle, search: Search, solve_again: SolveAgain
) -> Result:
    """The unsolvable result with its conflict, or with the smallest so far if a trial stops."""
    demands = [("joint", k) for k, joint in enumerate(puzzle.joints) if joint in (STRAIGHT, TURN)]
    demands += [("pin", cubelet) for cubelet, _ in puzzle.pins]
    needed: list[Demand] = []
    while demands:
        freed = _with_only(puzzle, needed + demands[:-1])
        tried = solve_again(freed, search.side_search(relaxed=search.options.relaxed))
        if tried.own_rules:  # the conflict is then the model's, and may not be the puzzle's
            result = replace(result, own_rules=True)
        if tried.status == Status.UNSOLVABLE:
            demands.pop()
        elif tried.cells and tried.status != Status.ERROR:
            needed.append(demands.pop())
        else:
            break
    conflict = _with_only(puzzle, needed + demands)
    pins = tuple(sorted(cubelet + 1 for cubelet, _ in conflict.pins))
    return replace(
        result, conflict=conflict.chain, conflict_pins=pins or None, conflict_minimal=not demands
    )


def _with_only(puzzle: SnakePuzzle, demands: list[Demand]) -> SnakePuzzle:
    """The puzzle with a slot for every other joint, and without the other pins."""
    kept, first = set(demands), 0 if puzzle.loop else 1
    chain = (j if ("joint", k) in kept else SLOT for k, j in enumerate(puzzle.chain, first))
    pins = (pin for pin in puzzle.pins if ("pin", pin[0]) in kept)
    return replace(puzzle, chain="".join(chain), pins=tuple(pins))
