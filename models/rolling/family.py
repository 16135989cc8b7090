"""The rolling cube, as the runner sees it."""

from dataclasses import replace
from typing import Any

from cubeworks.models.errors import Illegal
from cubeworks.models.exact import plain_number
from cubeworks.models.family import AutoOrder, Family, SolveAgain
from cubeworks.models.inputs.rolling.routes import read_claims, read_route
from cubeworks.models.method import Method
from cubeworks.models.model_file import ModelFile
from cubeworks.models.options import Options
from cubeworks.models.outcome import Outcome
from cubeworks.models.result import CHOICES, Result, Status, Verdict
from cubeworks.models.rolling import capacity, obstacles
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.methods import METHODS, RUNNERS
from cubeworks.models.rolling.plane import reach
from cubeworks.models.rolling.plane.window import Window
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.rolling.tally import check_route, require_true_claim
from cubeworks.models.search import Search

MIRROR_SECONDS = 10
"""The most that is spent on trying a mirrored die."""
BINDING_LABELS = 0.08
"""With labels on this share of a tour's cells, the model wins."""
SMALL_TOUR = 64
"""The search can finish a tour of so many cells, with only cost to prune on."""


class RollingFamily(Family[RollingPuzzle]):
    kind, methods, runners = "rolling", METHODS, RUNNERS

    def obstacle(self, puzzle: RollingPuzzle) -> str | None:
        if puzzle.goal is None:
            return None
        return (obstacles.obstacle(puzzle) if puzzle.rules.tour else None) or reach.obstacle(puzzle)

    def auto_order(self, puzzle: RollingPuzzle, options: Options) -> AutoOrder:
        """`graph` does any counting. It comes last, so a count that runs out still has a route."""
        if puzzle.rules.tour:
            return _order_for_a_tour(puzzle)
        order = _order_for_a_route(puzzle, options)
        if options.exhaustive:
            order.append(("graph", None))
        return order

    def broken_rule(self, puzzle: RollingPuzzle, answer: Any) -> str | None:
        route = answer if isinstance(answer, Route) else read_route("".join(answer), puzzle.start)
        return replay(puzzle, route, every_step=False).fault

    def showing(self, result: Result, answer: Any) -> Result:
        return replace(result, route=answer, rolls=answer.rolls, die=answer.die)

    def completed(
        self, puzzle: RollingPuzzle, outcome: Outcome[Route], options: Options, by: Method | None
    ) -> dict[str, Any]:
        if not (outcome.answers and by):
            return {"routes": ()} if options.all and not outcome.stopped else {}
        route = outcome.answers[0]
        fields: dict[str, Any] = {"route": route, "rolls": route.rolls, "die": route.die}
        try:
            checked = check_route(puzzle, route, outcome.cost, by.model_file, options.relaxed)
        except Illegal as illegal:
            if by.exact:
                raise
            return fields | {"cost": outcome.cost, "reason": str(illegal)}
        cost, fields["broken_rule"] = plain_number(checked.cost), checked.broken_rule
        proved = not outcome.stopped or outcome.count is not None  # a count begins after the proof
        if proved:
            fields["cost"] = cost
        if outcome.stopped:
            fields["best_cost"] = cost
        if options.exhaustive and proved and outcome.count is None:
            fields["uncounted"] = outcome.details.get("uncounted") or _why_no_count(puzzle, by)
        script_was_edited = proved and cost != outcome.cost
        return fields | {"own_rules": not by.ours or script_was_edited}

    def judge(self, puzzle: RollingPuzzle, answer: str, file: ModelFile | None) -> Verdict:
        """Of several routes, the verdict is on the first that is illegal, or else on the best."""
        own_checker = bool(file and file.check_answer)
        verdicts = []
        for route, claimed in read_claims(answer, puzzle, own_rules=own_checker):
            verdict = _judge_route(puzzle, route, claimed, file)
            if not own_checker and (ending := replay(puzzle, route, every_step=False).end):
                verdict = replace(verdict, **ending)
            if not verdict.legal:
                return verdict
            verdicts.append(verdict)
        return min(verdicts, key=lambda verdict: (verdict.cost or 0, verdict.rolls))

    def follow_up(self, result: Result, search: Search, solve_again: SolveAgain) -> Result:
        """A maze's author may have marked wild cells with a number of their own, or have had the
        mirror image of the die in hand."""
        puzzle = result.puzzle
        assert isinstance(puzzle, RollingPuzzle)
        if result.status == Status.UNSOLVABLE and (label := _label_on_no_face(puzzle)) is not None:
            hint = f"no face of the die has the label {label}, and a wild cell is written *"
            result = replace(result, reason=f"{result.reason}; {hint}")
        if search.options.advise and result.status == Status.UNSOLVABLE and not result.own_rules:
            for sides in (("left", "right"), ("front", "back")):
                die = puzzle.die.mirrored(*sides)
                mirrored = solve_again(
                    replace(puzzle, die=die), search.side_search(time_limit=MIRROR_SECONDS)
                )
                if mirrored.route is not None:
                    hint = f"with {' and '.join(sides)} swapped (die {','.join(map(str, die))})"
                    reason = f"{result.reason}; the mirrored die, {hint}, would solve it"
                    return replace(result, reason=reason)
        return result

    def illustrated(self, result: Result, puzzle: RollingPuzzle, search: Search) -> Result:
        """A heat map holds only under our rules, and a tour has none."""
        ours = not (result.own_rules or puzzle.missing)
        if search.options.shown == "text" or not ours or puzzle.rules.tour:
            return result
        from cubeworks.models.rolling.costs import heat_map

        routes = result.routes or ([] if result.route is None else [result.route])
        return replace(result, heat=heat_map(puzzle, routes[:CHOICES], search))


def _label_on_no_face(puzzle: RollingPuzzle) -> int | None:
    if puzzle.rules.numbers == "weight":
        return None
    labels = set[int]().union(*puzzle.board.rows or ()) - set(puzzle.die)
    return max((label for label in labels if label >= 0), default=None)


def _judge_route(
    puzzle: RollingPuzzle, route: Route, claimed: Any, file: ModelFile | None
) -> Verdict:
    """Under a checker with no `cost_of`, only the model could say what a route costs."""
    try:
        cost = check_route(puzzle, route, file=file).cost
        if file and not file.cost_of and file.builder_for(puzzle) != "answers":
            return Verdict(legal=True, rolls=route.rolls)
        require_true_claim(route, claimed, cost)
    except Illegal as illegal:
        return Verdict(legal=False, reason=str(illegal))
    return Verdict(legal=True, cost=plain_number(cost), rolls=route.rolls)


def _order_for_a_route(puzzle: RollingPuzzle, options: Options) -> AutoOrder:
    """A* starts at once, so it gets a turn wherever it may be done before a tuned search loads."""
    tuned = "grid" if puzzle.board.finite else "flow"
    if METHODS[tuned].refusal(puzzle):
        return [(tuned, None), ("astar", None)]
    if tuned == "flow":
        goal_is_near = Window(puzzle).size < 2_000
        first: AutoOrder = [("astar", 1_000)] if goal_is_near else []
        return [*first, ("flow", None), ("astar", None)]
    if options.many or capacity.states_between(puzzle) > 50_000:
        return [("grid", None)]
    return [("astar", 20_000), ("grid", None)]


def _order_for_a_tour(puzzle: RollingPuzzle) -> AutoOrder:
    """The model wins where rules leave few tours, and the search where only the cost matters."""
    board, rules = puzzle.board, puzzle.rules
    numbers = [board.number(cell) for cell in board.open_cells()]
    labels = 0 if rules.numbers == "weight" else sum(number >= 0 for number in numbers)
    if labels >= BINDING_LABELS * len(numbers) or rules.never_top.intersection(puzzle.die):
        # An easy one is over before CP-SAT could have been loaded.
        return [("tour-backtrack", 4_000 + 2 * len(numbers)), ("tour", None)]
    has_walls = len(numbers) < (board.width or 0) * (board.height or 0)
    has_obstacles = has_walls or labels or board.fences or puzzle.via
    if len(numbers) <= SMALL_TOUR or not has_obstacles:
        return [("tour-backtrack", None)]
    # Among obstacles the search can be caught for good in a dead end that CP-SAT would learn from.
    return [("tour-backtrack", 300_000), ("tour", None)]


def _why_no_count(puzzle: RollingPuzzle, method: Method) -> str:
    if refusal := METHODS["graph"].refusal(puzzle):
        return f"only graph counts routes, and {refusal}"
    return f"{method.name} finds one best route, and graph counts them"


ROLLING = RollingFamily()
