"""A snake's result in words, steps and rows."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from cubeworks.models.drawing import Drawing, Mark
from cubeworks.models.inputs.snake.notations import segments_of as segment_lengths
from cubeworks.models.result import Result
from cubeworks.models.snake.check import fault
from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, TURN, Folding, SnakePuzzle
from cubeworks.models.snake.shape import Cell, Shape, add, lettered
from cubeworks.models.snake.twists.linkage import Twist, plannable, segments_of
from cubeworks.reports.captions import BRIEF, abridged, counted
from cubeworks.reports.snake.steps import BLOCKED, LONG_WAY, Step, by_segments, by_twists, laid_flat
from cubeworks.reports.views import View

BALLS = "Cubelets are taken as balls, since the cord's give lets their corners pass."
DIRECTIONS = "Directions are as you see them, and the front is the side nearest you."
PLAIN_TOY = "These steps are for the plain toy, and know nothing of the model's own rules."
ON_REQUEST = "For the twists that would fold a plain toy this way, add --twists."
JOINTS = {STRAIGHT: "straight", TURN: "a turn", SLOT: "a slot"}


class Guide(NamedTuple):
    caveat: str
    """Whether the steps work."""
    start: str = ""
    steps: tuple[Step, ...] = ()
    planned: bool = False


class Still(NamedTuple):
    """Cubelets as they lie, of which some are marked."""

    title: str
    cells: Folding
    marked: tuple[int, ...] = ()
    cut: bool = False
    """Whether it is a loop, opened between its last cubelet and its first."""
    room: Folding = ()
    """The cells of the shape, if they lie in it."""
    drawing: Drawing = Drawing()

    def mark(self, cubelet: int) -> Mark | None:
        return self.drawing.cubelets[cubelet] if self.drawing.cubelets else None

    @property
    def occupants(self) -> dict[Cell, list[int]]:
        """The cubelets in each cell. Only a relaxed folding has more than one."""
        occupants: dict[Cell, list[int]] = {}
        for cubelet, cell in enumerate(self.cells):
            occupants.setdefault(cell, []).append(cubelet)
        return occupants

    @property
    def numbers(self) -> dict[int, str]:
        """What is written on the first cubelet in each cell. A + says that there are others."""
        return {k: f"{k + 1}{'+' if others else ''}" for k, *others in self.occupants.values()}

    @property
    def empty(self) -> list[Cell]:
        taken = set(self.cells)
        return [cell for cell in self.room if cell not in taken]

    @property
    def extent(self) -> Shape:
        return Shape.of({*self.cells, *self.room})


class SnakeView(View[SnakePuzzle]):
    COLUMNS = ("name", "folding", "cubelet", "x", "y", "z")

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        result = self.result
        self.foldings = result.foldings or ((result.cells,) if result.cells else ())
        self.plans: dict[Folding, tuple[Twist, ...] | None] = dict(result.plans or {})
        if result.cells and (result.locked or result.twists is not None):
            self.plans[result.cells] = result.twists
        locks = (self.plans.get(cells, ()) is None for cells in self.foldings)
        self.locked = bool(self.foldings) and all(locks)
        self.neutral = bool(result.own_rules or result.checker or result.drawings)
        """Whether the toy is a modeller's, of which we know neither the wood nor how it moves."""
        joints = enumerate(result.conflict or "", 0 if self.puzzle.loop else 1)
        self.blamed_joints = tuple(k for k, joint in joints if joint != SLOT)
        self.blamed_pins = tuple(number - 1 for number in result.conflict_pins or ())

    @staticmethod
    def rows(result: Result) -> Iterator[tuple[Any, ...]]:
        foldings = result.foldings or ([result.cells] if result.cells else [])
        for number, folding in enumerate(foldings, 1):
            for cubelet, cell in enumerate(folding, 1):
                yield (result.name, number, cubelet, *cell)

    def setting(self) -> str:
        puzzle = self.puzzle
        chain = (
            f"a {'loop' if puzzle.loop else 'chain'} of {counted(len(puzzle.joints), 'cubelet')}"
        )
        folded = f", with {len(puzzle.folded) + 1} folded already" if puzzle.folded else ""
        spare = len(puzzle.shape) - len(puzzle.joints)
        room = f", with {counted(spare, 'cell')} to spare" if spare else ""
        return f"{chain} for the {puzzle.shape}{room}{folded}"

    def rules(self, brief: bool = True) -> Iterator[str]:
        puzzle, notation = self.puzzle, self.result.notation or self.puzzle.notation
        letters = "S straight, T turn, ? either" if SLOT in puzzle.chain else "S straight, T turn"
        yield f"Read as {notation}. Its joints ({letters}) are: {puzzle.chain}"
        if not puzzle.loop and SLOT not in puzzle.chain:
            yield "Segments: " + " ".join(map(str, segment_lengths(puzzle.chain)))
        if puzzle.pins:
            yield "Pinned: " + ", ".join(f"cubelet {k + 1} to {cell}" for k, cell in puzzle.pins)
        yield from super().rules(brief)

    def verdict(self) -> str:
        if not self.locked:
            return super().verdict()
        which = "this folding" if len(self.foldings) == 1 else "any of these foldings"
        why = f": {self.result.reason}" if self.result.status.decided and self.result.reason else ""
        toy = "the plain toy can't" if self.neutral else "no real toy can"
        words = f"It fits, but {toy} be twisted into {which}{why}."
        return words if why else f"{super().verdict()} {words}".strip()

    def results(self) -> Iterator[str]:
        result, puzzle = self.result, self.puzzle
        yield from super().results()
        if result.cost is not None:
            yield f"The best folding costs {result.cost:,}."
        elif result.best_cost is not None:
            yield f"The best folding found costs {result.best_cost:,}; it isn't proved best."
        if result.count or result.count_at_least is not None:
            yield self._count_sentence()
        blamed = (("joint", self.blamed_joints), ("pin", self.blamed_pins))
        if parts := " and ".join(counted(len(found), what) for what, found in blamed if found):
            yield f"The conflict lies in {parts}, whatever the rest may be. " + (
                "Freeing any one of them as well lets it fold."
                if result.conflict_minimal
                else "The search was stopped, so this is only the smallest such set so far."
            )
        elif result.conflict is not None:
            yield "No joint or pin is to blame: it doesn't fold even with all of them freed."
        if keep := result.keep:
            kept = lettered(puzzle.folded[: keep - 1])
            yield f"Cubelets 1-{keep} can stay. For the steps from there, use --folded {kept}"

    def _count_sentence(self) -> str:
        result, puzzle = self.result, self.puzzle
        number = counted(result.count or result.count_at_least or 0, "folding")
        if not result.count:
            number = f"Incomplete: at least {number}"
        if puzzle.folded:
            number += " from here on"
        images = f"rotations and mirror images of the {'box' if puzzle.shape.is_box else 'shape'}"
        if puzzle.pins:
            images += " that keep the pins in place"
        return f"{number}, counted up to the {images}."

    def notes(self, brief: bool = False) -> Iterator[str]:
        result = self.result
        if result.count and result.own_rules:
            yield "A folding counts if any of its images is a solution of the model."
        if result.distinct not in (None, result.count):
            order = "as given" if self.puzzle.loop else "from the chain's first end"
            merged = (
                "Renumbering leaves"
                if self.puzzle.fills_shape
                else "Renumbering and shifting leave"
            )
            yield f"Cubelets are numbered {order}. {merged} {result.distinct:,} distinct."
        if result.placements:
            yield f"With no images merged, that is {counted(result.placements, 'placement')}."
        if self.blamed_joints:
            yield f"With ? for each joint that isn't needed, the chain is: {result.conflict}"
        if pins := result.conflict_pins:
            yield f"The pins in the conflict are those of cubelets {', '.join(map(str, pins))}."
        yield from super().notes(brief)

    def objective(self, remark: str = "") -> Iterator[str]:
        """The objective is left out where it is the cost, which is shown already."""
        if self.result.cost is None:
            yield from super().objective(remark)

    def work(self, remark: str = "") -> Iterator[str]:
        if self.result.method == "backtrack":
            turns, slots = map(self.puzzle.joints[1:-1].count, (TURN, SLOT))
            remark = f" visited, of a naive 4^{turns}" + (f" x 5^{slots}" if slots else "")
            remark += f" = {4**turns * 5**slots:,}" if turns + slots <= 20 else ""
        return super().work(remark)

    def raw(self) -> Iterator[str]:
        """A heading, and a line for each folding of `--raw`."""
        if (raws := self.result.raw) is not None:
            fixed = "with only the start and first direction fixed, as a direction for each segment"
            yield f"{counted(len(raws), 'folding')} {fixed}:"
            yield from (" ".join(f"({x},{y},{z})" for x, y, z in raw) for raw in raws)

    def guide(self, cells: Folding) -> Guide:
        puzzle, twists = self.puzzle, self.plans.get(cells)
        if self.neutral and self.result.twists is None and not self.result.locked:
            possible = plannable(puzzle) and not (self.result.reason or fault(puzzle, cells))
            return Guide(ON_REQUEST if possible else "")
        if broken := fault(puzzle, cells):
            return Guide(f"There are no steps, as this is no folding by the usual rules: {broken}.")
        if twists is None:
            start, steps = by_segments(puzzle, cells)
        else:
            start, steps = by_twists(puzzle, cells, twists)
        closes = "the link back to cubelet 1 closes the loop, and " if puzzle.loop else ""
        fills = "fills" if puzzle.fills_shape else "lies in"
        steps.append(Step(0, -1, 0, f"done: {closes}the chain {fills} the {puzzle.shape}"))
        if twists is None:
            caveats = [*self._caveats(cells, steps), DIRECTIONS]
        else:
            planned = f"Planned: {counted(len(twists), 'twist')} from flat"
            caveats = [f"{planned}, each a quarter turn, and none jams.", BALLS, DIRECTIONS]
        if self.neutral:
            caveats.insert(0, PLAIN_TOY)
        return Guide(" ".join(caveats), start, tuple(steps), planned=twists is not None)

    def _caveats(self, cells: Folding, steps: list[Step]) -> Iterator[str]:
        marks, locked = [step.mark for step in steps], cells in self.plans
        why = "This folding is proved locked" if locked else "No twists were planned"
        why = why if plannable(self.puzzle) else "Loops and chains with slots get no plan of twists"
        yield f"{why}, so these steps only say where each segment ends up."
        if jams := marks.count(BLOCKED):
            yield f"With its tail kept flat, a real toy jams at {counted(jams, 'step')}, marked"
            yield f"[{BLOCKED}]: there wood swings into wood whichever way you turn."
        if LONG_WAY in marks:
            yield f"A step marked [{LONG_WAY}] is free only by three quarters of a turn."
        if locked:
            yield BALLS
        if plannable(self.puzzle) and cells == self.result.cells and not self.result.reason:
            wish = "To try any other foldings" if locked else "For an order that never jams"
            yield f"{wish}, add --twists."

    def flat(self, cells: Folding | None, staircase: bool = True) -> Still:
        """Slots are set as in the folding, or straight without one."""
        joints = self.puzzle.joints
        title = "The chain laid flat as a staircase" if staircase else "The chain laid flat"
        turns = [k for k in range(1, len(joints) - 1) if joints[k] == TURN]
        runs = [b - a for a, b in pairwise([0, *turns, len(joints) - 1])]
        if self.puzzle.loop:
            title += f", cut between cubelet {len(joints)} ({JOINTS[joints[-1]]}) and cubelet 1"
            title += f" ({JOINTS[joints[0]]})"
        if cells and not fault(self.puzzle, cells):
            runs = segments_of(cells)[1]
            if SLOT in joints:
                title += ", with each slot set as this folding needs it"
        marked = self.blamed_joints + self.blamed_pins
        if marked:
            title += ", with the conflict marked"
        lying, drawing = tuple(laid_flat(runs, staircase)), self._cubelets_only(cells)
        return Still(title, lying, marked, self.puzzle.loop, drawing=drawing)

    def folded(self, cells: Folding) -> Still:
        return Still("Folded", cells, room=self.puzzle.shape.cells, drawing=self.drawing(cells))

    def drawing(self, cells: Folding | None) -> Drawing:
        """The model file's, of a folding or else of the puzzle. Without one, it is blank."""
        series = self.series(self.foldings.index(cells) if cells else 0)
        return series[0] if series else Drawing()

    def _cubelets_only(self, cells: Folding | None) -> Drawing:
        """For a chain that doesn't lie in its shape."""
        return Drawing(cubelets=self.drawing(cells).cubelets)

    def describe_drawing(self, cells: Folding | None) -> Iterator[str]:
        """What a drawing says in words. With no folding to show, that includes its cells."""
        drawing = self.drawing(cells)
        if drawing.caption:
            yield drawing.caption
        if drawing.pairs:
            pairs = ", ".join(f"{a + 1}&{b + 1}" for a, b in drawing.pairs)
            yield f"Paired cubelets: {abridged(pairs, 4 * BRIEF)}."
        groups = self.folded(cells).occupants.values() if cells else ()
        if shared := ["+".join(str(k + 1) for k in group) for group in groups if len(group) > 1]:
            yield f"Cubelets that share a cell: {abridged(', '.join(shared), 4 * BRIEF)}."
        if drawing.cells and not cells:
            marked = ", ".join(
                f"{cell} [{mark.label}]" for cell, mark in sorted(drawing.cells.items())
            )
            yield f"Marked cells: {abridged(marked, 4 * BRIEF)}."

    def signs(self, cells: Folding) -> Iterator[str]:
        """How a folding's marks are written, in each medium alike."""
        drawing = self.drawing(cells)
        if any(drawing.cubelets):
            yield "A cubelet's label follows its number."
        if drawing.cells:
            yield "A cell's label is in square brackets."

    @property
    def in_hand(self) -> Still | None:
        """The folded part of a toy that gets no steps."""
        if self.foldings or not self.puzzle.folded:
            return None
        cells = tuple(accumulate(self.puzzle.folded, add, initial=(0, 0, 0)))
        undone = tuple(range(self.result.keep or len(cells), len(cells)))
        title = "The toy as it is folded"
        if len(undone) == 1:
            title += f": undo cubelet {len(cells)}, which is marked"
        elif undone:
            title += f": undo cubelets {undone[0] + 1}-{len(cells)}, which are marked"
        return Still(title, cells, undone, drawing=self._cubelets_only(None))
