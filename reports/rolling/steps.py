"""A route step by step: replayed by our checker or, under a model's own, read off its nodes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from cubeworks.models.drawing import Drawing
from cubeworks.models.result import Result
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.die import Cell, Die
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route

ROLLED_OUT, SHOWN_REPEATS = 1_000, 3
"""A drawing has every roll of a route up to this length. Of a longer one, it has so many repeats at
each end of a repeated group, and leaps over the rest."""


class Step(NamedTuple):
    """Where a roll, or a repeated group, leaves the piece, as far as that is known."""

    roll: str
    repeat: int = 1
    cell: Cell | None = None
    die: Die | None = None
    charged: Any = None
    cost: Any = None
    cells: Sequence[Cell] = ()
    """All that the piece covers."""
    state: dict[str, Any] | None = None
    drawing: Drawing | None = None

    @property
    def written(self) -> str:
        return str(Route(((self.roll, self.repeat),)))


def steps_of(result: Result, route: Route, drawn: bool = False) -> list[Step]:
    """The start, and then the rolls. If they are to be `drawn`, repeats are rolled out."""
    assert isinstance(result.puzzle, RollingPuzzle) and result.route is not None
    listed = enumerate(result.routes or ())
    number = next((k for k, other in listed if (other, other.die) == (route, route.die)), 0)
    trails = [result.trail, *(result.other_trails or ())]
    shown = _rolled_out(route) if drawn else route
    if not result.checker:
        replayed = replay(result.puzzle, shown, relaxed=True)
        steps = [Step(*step, (step.cell,)) for step in replayed.steps]
        if has_own_costs(result):  # only the whole route's cost is known
            steps = [step._replace(charged=None, cost=None) for step in steps]
            steps[-1] = steps[-1]._replace(cost=cost_shown(result))
    elif number < len(trails) and (trail := trails[number]):
        steps = _along_nodes(trail, route)
    else:
        rolls = (Step(r, n) for group, n in shown.groups for r in (group if n == 1 else [group]))
        steps = [Step("", 1, result.puzzle.start, cost=0), *rolls]
        steps[-1] = steps[-1]._replace(cost=cost_shown(result))
    for index, state in enumerate(result.states if number == 0 and result.states else ()):
        steps[index] = steps[index]._replace(state={k: state[k] for k in state if k != "cell"})
    if drawn and result.drawings and number < len(result.drawings):
        return with_drawings(steps, result.drawings[number])
    return steps


def cost_shown(result: Result) -> Any:
    """What the result's route costs, whether or not it is proved best."""
    return result.best_cost if result.cost is None else result.cost


def has_own_costs(result: Result) -> bool:
    """Whether a model file's `cost_of` has given our die's route another cost than its charges."""
    assert isinstance(result.puzzle, RollingPuzzle)
    if result.route is None or result.checker or not result.own_rules:
        return False
    charges = replay(result.puzzle, result.route, every_step=False, relaxed=True).cost
    return bool(charges != cost_shown(result))


def _along_nodes(trail: Sequence[dict[str, Any]], route: Route) -> list[Step]:
    steps, before = [], 0
    for roll, node in zip(["", *route.expanded()], trail, strict=True):
        cell = (node["cell"][0], node["cell"][1]) if node["cell"] else None
        cells = [(x, y) for x, y in node["cells"]] or ([cell] if cell else [])
        cost = node["cost"]
        steps.append(Step(roll, 1, cell, None, round(cost - before, 12), cost, cells))
        before = cost
    return steps


def with_drawings(steps: Sequence[Step], drawings: Sequence[Drawing]) -> list[Step]:
    """A drawing's pieces take the place of ours. Of several, a step has those that moved."""
    drawn = []
    for step, (before, drawing) in zip(steps, pairwise([drawings[0], *drawings]), strict=True):
        pieces = drawing.pieces
        if len(pieces) > 1:
            pieces = [piece for piece in pieces if piece not in before.pieces]
        if drawing.pieces:
            cells = [cell for piece in pieces for cell in piece.cells]
            step = step._replace(cell=cells[0] if cells else None, cells=cells, die=None)
        drawn.append(step._replace(drawing=drawing, state=None))
    return drawn


def shown_cells(steps: Sequence[Step]) -> set[Cell]:
    """All that is marked, or that any piece covers."""
    cells = {cell for step in steps for cell in step.cells}
    for drawing in (step.drawing for step in steps if step.drawing):
        cells.update(drawing.cells, *(piece.cells for piece in drawing.pieces))
    return cells


def _rolled_out(route: Route) -> Route:
    groups, long = [], route.rolls > ROLLED_OUT
    for group, repeat in route.groups:
        middle, end = repeat - 2 * SHOWN_REPEATS, (group * SHOWN_REPEATS, 1)
        groups += [end, (group, middle), end] if long and middle > 1 else [(group * repeat, 1)]
    return Route(tuple(groups)).starting(route.die)
