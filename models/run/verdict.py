"""Judges somebody's own answer, for the `check` command."""

from dataclasses import dataclass

from cubeworks.models.errors import Unsupported
from cubeworks.models.inputs.answers import read_claims, read_foldings
from cubeworks.models.inputs.rolling.routes import Illegal
from cubeworks.models.options import Options
from cubeworks.models.result import Puzzle
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.run.monitor import Monitor
from cubeworks.models.run.solve import solve
from cubeworks.models.snake.check import fault
from cubeworks.models.snake.puzzle import SnakePuzzle


@dataclass(frozen=True, kw_only=True)
class Verdict:
    legal: bool
    reason: str | None = None
    """The first rule that the answer breaks, or why the optimum isn't known."""
    cost: int | None = None
    rolls: int | None = None
    optimum: int | None = None


def judge(puzzle: Puzzle, answer: str, options: Options, monitor: Monitor) -> Verdict:
    try:
        if isinstance(puzzle, SnakePuzzle):
            _judge_foldings(puzzle, answer)
            return Verdict(legal=True)
        cost, rolls = _judge_routes(puzzle, answer)
    except Illegal as illegal:
        return Verdict(legal=False, reason=str(illegal))
    try:
        best = solve(puzzle, options, monitor)
    except Unsupported as reason:
        return Verdict(legal=True, cost=cost, rolls=rolls, reason=str(reason))
    return Verdict(legal=True, cost=cost, rolls=rolls, optimum=best.cost, reason=best.reason)


def _judge_foldings(puzzle: SnakePuzzle, answer: str) -> None:
    foldings = read_foldings(answer, puzzle)
    for number, cells in enumerate(foldings, 1):
        if problem := fault(puzzle, cells):
            raise Illegal(f"folding {number}: {problem}" if len(foldings) > 1 else problem)


def _judge_routes(puzzle: RollingPuzzle, answer: str) -> tuple[int, int]:
    """The least (cost, rolls) among the routes."""
    found = []
    for route, claimed in read_claims(answer, puzzle):
        replayed = replay(puzzle, route)
        if replayed.fault:
            raise Illegal(replayed.fault)
        if claimed not in (None, replayed.cost):
            raise Illegal(f"the route costs {replayed.cost}, not the {claimed} that is claimed")
        found.append((replayed.cost, route.rolls))
    return min(found)
