"""A route step by step: replayed by our checker or, under a model's own, read off its nodes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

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

    @property
    def written(self) -> str:
        return str(Route(((self.roll, self.repeat),)))


def steps_of(result: Result, route: Route, drawn: bool = False) -> list[Step]:
    """The start, and then the rolls. Only the result's first route has nodes."""
    assert isinstance(result.puzzle, RollingPuzzle) and result.route is not None
    first = (route, route.die) == (result.route, result.route.die)
    if not result.checker:
        replayed = replay(result.puzzle, _rolled_out(route) if drawn else route).steps
        steps = [Step(*step, (step.cell,)) for step in replayed]
    elif first and result.trail:
        steps, before = [], 0
        for roll, node in zip(["", *route.spelt_out()], result.trail, strict=True):
            (x, y), cost = node["cell"], node["cost"]
            cells = [(a, b) for a, b in node["cells"]] or [(x, y)]
            steps.append(Step(roll, 1, (x, y), None, round(cost - before, 12), cost, cells))
            before = cost
    else:
        rolls = (Step(r, n) for group, n in route.groups for r in (group if n == 1 else [group]))
        steps = [Step("", 1, result.puzzle.start, cost=0), *rolls]
        steps[-1] = steps[-1]._replace(
            cost=result.best_cost if result.cost is None else result.cost
        )
    for number, state in enumerate(result.states if first and result.states else ()):
        steps[number] = steps[number]._replace(state={k: state[k] for k in state if k != "cell"})
    return steps


def _rolled_out(route: Route) -> Route:
    groups, long = [], route.rolls > ROLLED_OUT
    for group, repeat in route.groups:
        middle, end = repeat - 2 * SHOWN_REPEATS, (group * SHOWN_REPEATS, 1)
        groups += [end, (group, middle), end] if long and middle > 1 else [(group * repeat, 1)]
    return Route(tuple(groups)).starting(route.die)
