"""A rolling cube's result in words, steps and rows."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from cubeworks.models.result import CHOICES, Result
from cubeworks.models.rolling.board import WALL
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.die import Cell
from cubeworks.models.rolling.frame import UNKNOWN, UNREACHABLE, Frame
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.reports.captions import abridged, counted, named, printable
from cubeworks.reports.rolling.steps import (
    Step,
    cost_shown,
    has_own_costs,
    shown_cells,
    steps_of,
    with_drawings,
)
from cubeworks.reports.views import View

COLOURS = ("#fdf3cf", "#d5ebb9", "#9dd8c3", "#7dbcd9", "#9b9bdb")
"""Of the heat map, from the cheapest cell to the dearest. Black text can be read on all of them."""
LABELS = {
    "top-before": "with {} on top before the roll",
    "top-after": "with {} on top after the roll",
    "bottom-after": "by landing on {}",
}
HEAT = (
    "A cell's colour, and any plain number in it, give the cheapest cost of standing there, "
    "from {:,} to {:,}, whatever the goal asks for."
)
FACES = (
    "A tab at a piece's edge shows the mark on that side of it, "
    "and one at its lower right corner shows the mark on its bottom."
)
REPEATS = "Here (rolls)N stands for those rolls, N times over."
ROLLS = "F rolls towards +y, B towards -y, R towards +x and L towards -x."


class RollingView(View[RollingPuzzle]):
    COLUMNS = ("name", "step", "roll", "repeat", "x", "y", "charged", "cost")

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        result, puzzle = self.result, self.puzzle
        self.routes = result.routes or (() if result.route is None else (result.route,))
        first = self.series(0)
        self.pieces = max((len(drawing.pieces) for drawing in first), default=0)
        """The most that the model file draws at once."""
        self.has_die = not result.checker and (puzzle.die_given or bool(self.routes))
        """Whether the piece is a die under our rules."""
        self.tour = self.has_die and puzzle.rules.tour
        self.own_costs = has_own_costs(result)
        self.weighted = self.has_die and puzzle.rules.numbers == "weight"
        self.noun = "tour" if self.tour else "route"
        self.stops: dict[Cell, str] = {}
        marks = ["S", *(f"V{number + 1}" for number in range(len(puzzle.via))), "G"]
        for cell, mark in zip(puzzle.stops if self.pieces < 2 else (), marks, strict=False):
            self.stops[cell] = self.stops.get(cell, "") + mark

    @staticmethod
    def rows(result: Result) -> Iterator[tuple[Any, ...]]:
        """Of a route that is proved best. Step 0 is the start, with no roll."""
        if result.puzzle and result.route is not None and _proved(result):
            for number, step in enumerate(steps_of(result, result.route)):
                cell = step.cell or (None, None)
                yield (result.name, number, step.roll, step.repeat, *cell, step.charged, step.cost)

    def setting(self) -> str:
        puzzle = self.puzzle
        goal = f" to {puzzle.goal}" if puzzle.goal else ""
        if self.pieces > 1:
            return f"{self.pieces} pieces on the {puzzle.board}"
        way = f"from {puzzle.start}{goal} on the {puzzle.board}"
        return f"a tour {way}" if self.tour else way

    def rules(self, brief: bool = True) -> Iterator[str]:
        if self.has_die:
            yield " ".join(self._our_rules())
        yield from super().rules(brief)

    def _our_rules(self) -> Iterator[str]:
        puzzle, rules = self.puzzle, self.puzzle.rules
        if rules.tour:
            back = ", and rolls back to the start" if puzzle.start == puzzle.goal else ""
            yield f"The die stands on every open cell once{back}."
        start = "the start included" if rules.charge_start else "but the start is free"
        paid = f"Each cell charges the {rules.charge} face, {start}."
        if self.own_costs:
            yield f"The model says what a {self.noun} costs."
        else:
            yield "Each roll costs 1." if rules.charge == "rolls" else paid
        if puzzle.board.largest >= 0 and self.weighted and not self.own_costs:
            yield "A cell's number multiplies what is charged there."
        if puzzle.board.largest >= 0 and not self.weighted:
            label = LABELS[rules.numbers].format("that number")
            yield f"The die may enter a numbered cell only {label}."
        optional = {
            "The die may start any way round.": rules.any_start,
            "The cells marked V are visited in order.": puzzle.via,
            f"Never on top: {', '.join(map(str, sorted(rules.never_top)))}.": rules.never_top,
            f"At the goal {self._goal_shows()}.": rules.goal_shows,
            "The die must roll at least once.": rules.must_move,
            f"The die may roll only {' or '.join(sorted(rules.moves))}.": len(rules.moves) < 4,
        }
        yield from (sentence for sentence, in_play in optional.items() if in_play)

    def _goal_shows(self) -> str:
        wanted = self.puzzle.rules.goal_shows
        return " and ".join(f"the {side} shows {face}" for side, face in wanted)

    def results(self) -> Iterator[str]:
        result, noun, own = self.result, self.noun, self.result.own_rules
        # A modeller's search, or a model with no objective, hasn't shown its route to be best.
        best = "" if own and result.bound is None else "best "
        yield from super().results()
        if self.routes:
            cost, ours = cost_shown(result), self.has_die and not self.own_costs
            charges = " by the puzzle's own charges" if own and ours else ""
            costs = f"costs {cost:,}{charges}, in {counted(self.routes[0].rolls, 'roll')}"
            if _proved(result):
                yield f"Its {best}{noun} {costs}." if own else f"The cheapest {noun} {costs}."
            else:
                yield f"The best {noun} found {costs}; it isn't proved best."
        if result.bound is not None and not (own or _proved(result)):
            yield f"No {noun} costs less than {result.bound:,}."
        if result.count:
            whose = "This model" if own else "The puzzle"
            but = f", but {result.uncounted}" if result.uncounted else ""
            yield f"{whose} has {counted(result.count, best + 'route')}{but}."
        elif result.count_at_least:
            yield f"The count of {best}routes had reached {result.count_at_least:,}."
        elif result.uncounted:
            yield f"There is no count: {result.uncounted}."

    def objective(self, remark: str = "") -> Iterator[str]:
        """The objective is shown only where it may differ from the cost."""
        result, start = self.result, self.puzzle.start_cost
        if start and "nodes" in (result.stats or ()) and not (result.checker or self.own_costs):
            remark = f", without the start's charge of {start},"
        told_already = (result.checker or self.own_costs) and result.cost == result.objective
        if result.own_rules and not told_already:
            yield from super().objective(remark)

    def format_route(self, route: Route) -> str:
        die = f"die {','.join(map(str, route.die))}: " if route.die else ""
        return die + (abridged(route) or "no rolls, as the start already finishes the puzzle")

    def drawn(self, route: Route | None) -> list[Step]:
        """Without a route, the piece stands on the start."""
        if route is not None:
            return steps_of(self.result, route, drawn=True)
        start, die = self.puzzle.start, self.puzzle.die if self.has_die else None
        steps = [Step("", 1, start, die, cells=[start] if die else ())]
        return with_drawings(steps, self.series(0)) if self.series(0) else steps

    def frame(self, walks: Sequence[Sequence[Step]]) -> Frame:
        """The part of the board that a drawing of these routes shows."""
        return Frame.showing(self.puzzle, (cell for walk in walks for cell in shown_cells(walk)))

    def describe_steps(self, steps: Sequence[Step]) -> Iterator[str]:
        """For each step: where it goes, what it pays, and the rules that it meets."""
        puzzle, rolls, leg = self.puzzle, 0, 0
        cells = len(puzzle.board.open_cells()) if self.tour else 0
        for step in steps:
            leap = len(step.roll) * step.repeat
            words = f"Roll {step.roll}" if step.roll else "Start"
            if step.repeat > 1:
                group = f", {step.roll} {step.repeat:,} times," if step.roll.isalpha() else ""
                words = f"Leap over {leap:,} rolls{group}"
            words += f" {'to' if step.roll else 'on'} {where(step)}" if step.cell else ""
            paid, met = self._paid_and_met(step)
            words += paid + ("." if step.cost is None else f": cost {step.cost:,}.") + met
            if step.die and step.cell and (reached := puzzle.leg_after(leg, step.cell)) > leg:
                words, leg = f"{words} It has reached V{reached}.", reached
            rolls += leap
            if self.tour and self.routes and self._keeps_the_rules:
                words += f" {min(rolls + 1, cells):,} of {cells:,} cells visited."
            words += f" {named(step.state)}." if step.state else ""
            words += f" {looks}" if (looks := described(step)) else ""
            if step is steps[-1] and self.routes:
                shows = self.has_die and self._keeps_the_rules and puzzle.rules.goal_shows
                words += f" Here {self._goal_shows()}. Done!" if shows else " Done!"
            yield words

    @cached_property
    def _keeps_the_rules(self) -> bool:
        """Under `--relaxed`, any of a modeller's routes may break them."""
        doubted = self.routes[:CHOICES] if self.result.own_rules else ()
        return not any(replay(self.puzzle, route, every_step=False).fault for route in doubted)

    def _paid_and_met(self, step: Step) -> tuple[str, str]:
        if not (step.die and step.cell and step.repeat == 1 and self.routes):
            return "", ""
        rules, number = self.puzzle.rules, self.puzzle.board.number(step.cell)
        weight = f" × {number:,}" if self.weighted and number >= 0 else ""
        paid = f", paying 1{weight}" if step.roll and weight else ""
        if rules.charge != "rolls" and (step.roll or rules.charge_start):
            paid = f", paying the {rules.charge} face, {getattr(step.die, rules.charge):,}{weight}"
        if self.own_costs:
            paid = ""
        if not self._keeps_the_rules:
            return paid, ""
        met = f" The top, {step.die.top}, is allowed." if rules.never_top else ""
        if number >= 0 and step.roll and not self.weighted:
            met += f" It enters {LABELS[rules.numbers].format(number)}, as the cell asks."
        return paid, met

    @cached_property
    def span(self) -> tuple[int, int] | None:
        """The least and the greatest cost on the heat map, if it has any."""
        known = [cost for cost in self.result.heat.costs if cost >= 0] if self.result.heat else []
        return (min(known), max(known)) if known else None

    def key(self, frame: Frame) -> dict[str, str]:
        """A sentence for each sign in a drawing of the frame."""
        puzzle, board, heat = self.puzzle, self.puzzle.board, self.result.heat
        stops = "S is the start" + (", V a cell to visit" if puzzle.via else "")
        key = {"stop": f"{stops} and G the goal." if puzzle.goal else f"{stops}."}
        placed = self.result.trail and self.result.trail[0]["cell"]
        if self.pieces > 1:
            key = {"rolls": f"A red arrow shows the latest roll. {ROLLS}"} if self.routes else {}
        elif self.routes and (self.has_die or self.pieces or placed):
            key["route"] = f"The red line is the {self.noun}. {ROLLS}"
        elif self.routes:
            key["rolls"] = "Of the route only the rolls are known, and not where they lead."
        others_are_known = self.has_die or self.pieces or self.result.other_trails
        if placed and len(self.routes) > 1 and not others_are_known:
            key["rolls"] = "Of the other routes only the rolls are known, and not where they lead."
        if any(piece.faces for drawing in self.series(0) for piece in drawing.pieces):
            key["faces"] = FACES
        if any("(" in route for route in self.routes[:1]):
            key["leap"] = f"{REPEATS} A dotted line leaps over any that aren't drawn."
        if board.largest >= 0:
            key["number"] = "A bold number is the cell's own."
        if walls := sum(row.count(WALL) for row in board.rows):
            key["wall"] = "A dark cell is a wall."
        if board.fences:
            key["fence"] = "A brown bar is a fence."
        if heat and (span := self.span):
            key["heat"] = HEAT.format(*span)
            if heat.costs.count(UNREACHABLE) > (walls if heat.frame == frame else 0):
                key["dash"] = "A dash marks a cell that can't be reached."
        if heat and (UNKNOWN in heat.costs or heat.frame.size != (board.width, board.height)):
            key["blank"] = "The costs of any blank cells weren't worked out."
        if board.rows and frame != frame.widened(puzzle):
            first, last = ((frame.xs[end], frame.ys[end]) for end in (0, -1))
            key["part"] = f"The map is too large, so only the part from {first} to {last} is drawn."
        return key


def where(step: Step) -> str:
    """The cell of a step's piece or, if a drawing has it cover several, its two far corners."""
    if step.drawing and len(step.cells) > 1:
        return f"{step.cells[0]}{' and ' if len(step.cells) == 2 else '...'}{step.cells[-1]}"
    return str(step.cell)


def described(step: Step) -> str:
    """A drawing's caption, and the marks on the faces of the piece that has moved."""
    if not step.drawing:
        return ""
    sentences = [step.drawing.caption] if step.drawing.caption else []
    for piece in step.drawing.pieces:
        if piece.cell == step.cell and piece.faces:
            faces = ", ".join(f"{side} {mark.label}" for side, mark in piece.faces.items())
            sentences.append(f"Faces: {faces}.")
    return printable(" ".join(sentences))


def _proved(result: Result) -> bool:
    """A count begins only once the cost is proved, so that holds though the count was stopped."""
    return result.cost is not None or bool(result.count_at_least)
