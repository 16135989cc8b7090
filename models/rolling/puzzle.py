"""The rolling cube puzzle, and the one statement of its rules that every method works from."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, Protocol

from cubeworks.models.data import Data, refuse_ignored
from cubeworks.models.errors import InputError
from cubeworks.models.rolling.board import OPEN, WALL, Board
from cubeworks.models.rolling.die import MOVES, ORIENTATIONS, ROLL, Cell, Die
from cubeworks.models.rolling.route import Route

TOUR_CELLS = 100_000
"""The most that are read, for `check` and the cheap proofs. The methods hold fewer."""

_BOARD_PARTS = ("plane", "strip", "fences", "via")

Charge = Literal["bottom", "top", "rolls"]
Numbers = Literal["weight", "top-before", "top-after", "bottom-after"]
Exit = tuple[str, Cell, int]
"""A roll, the cell that it leads to, and that cell's number."""


class FinitePart(Protocol):
    """A part of an endless board, as a `Window` is."""

    def exits(self, cell: Cell) -> Sequence[Exit]: ...


@dataclass(frozen=True)
class Rules:
    charge: Charge = "bottom"
    charge_start: bool = True
    numbers: Numbers = "weight"
    never_top: frozenset[int] = frozenset()
    goal_shows: tuple[tuple[str, int], ...] = ()
    """Pairs of a side and the number that it must show."""
    must_move: bool = False
    moves: frozenset[str] = frozenset(MOVES)
    """The rolls that are allowed."""
    tour: bool = False
    any_start: bool = False

    def to_dict(self) -> dict[str, Any]:
        """Those that aren't at their defaults, as a file gives them."""
        changed = {key: rule for key, rule in vars(self).items() if rule != getattr(Rules, key)}
        for key, rule in changed.items():
            if isinstance(rule, frozenset | tuple):
                changed[key] = sorted(rule) if isinstance(rule, frozenset) else dict(rule)
        return changed


@dataclass(frozen=True)
class RollingPuzzle:
    kind: ClassVar[str] = "rolling"
    turns: ClassVar[Sequence[Mapping[str, int]]] = ROLL
    """`turns[orientation][roll]` is the orientation after the roll."""

    die: Die
    start: Cell
    goal: Cell | None
    via: tuple[Cell, ...] = ()
    board: Board = field(default_factory=Board)
    rules: Rules = field(default_factory=Rules)
    name: str = "rolling"
    source: str | None = None
    file: str | None = field(default=None, compare=False, repr=False)
    """What it was read from."""
    data: Data = field(default_factory=Data, hash=False)
    die_given: bool = field(default=True, repr=False)
    """If not, `die` is the standard one."""
    window: FinitePart | None = field(default=None, compare=False, repr=False)
    """On an endless board, the part of it in which a model is to build its graph."""

    def __post_init__(self) -> None:
        if min(self.die) < 0:
            raise InputError("the die's faces must be 0 or more")
        if self.rules.tour and not self.board.finite:
            raise InputError(
                f"a tour needs a finite board: no route covers every cell of the {self.board}"
            )
        if self.rules.tour and (self.board.width or 0) * (self.board.height or 0) > TOUR_CELLS:
            raise InputError(f"the {self.board} is past a tour's limit of {TOUR_CELLS:,} cells")
        if "moves" in self.features and not self.board.finite:
            raise InputError(
                f"moves needs a finite board: on the {self.board}, our proofs rest on being able "
                "to undo every roll"
            )
        for role, cell in zip(
            ["start", *["via"] * len(self.via), "goal"], self.stops, strict=False
        ):
            if not self.board.contains(cell):
                raise InputError(f"{role} {cell} is off the {self.board}")
            if self.board.number(cell) == WALL:
                raise InputError(f"{role} {cell} is on a wall")
        for a, b in self.board.fences:
            if abs(a[0] - b[0]) + abs(a[1] - b[1]) != 1:
                raise InputError(f"fences: {a} and {b} are not neighbours")
            if not (self.board.contains(a) and self.board.contains(b)):
                raise InputError(f"fences: the one between {a} and {b} is off the {self.board}")

    def to_dict(self, brief: bool = False) -> dict[str, Any]:
        """The fields of a file that states it, without its name. If `brief`, no vast map."""
        fields = {
            "kind": self.missing and self.kind,
            "die": self.die_given and list(self.die),
            "start": list(self.start),
            "goal": self.goal and list(self.goal),
            "via": list(map(list, self.via)),
            "board": self.board.to_dict(brief),
            "rules": self.rules.to_dict(),
            "data": dict(self.data),
        }
        return {key: value for key, value in fields.items() if value}

    def _repr_png_(self) -> bytes:
        """A notebook shows the puzzle as a picture."""
        from cubeworks import _picture

        return _picture(self)

    @property
    def missing(self) -> str | None:
        """The key that it lacks, of those that our own methods need."""
        return "die" if not self.die_given else "goal" if self.goal is None else None

    @property
    def stops(self) -> list[Cell]:
        """The start, the `via` cells and any goal."""
        return [self.start, *self.via, *([self.goal] if self.goal else [])]

    @property
    def end(self) -> Cell:
        """The goal, for a method that can't do without one."""
        if self.goal is None:
            raise InputError("the key 'goal' is missing")
        return self.goal

    # The rules that depend on the orientation alone, as tables with an entry for each of the 24.

    @cached_property
    def dice(self) -> tuple[Die, ...]:
        return tuple(self.die.turned(orientation) for orientation in range(len(ORIENTATIONS)))

    @cached_property
    def charges(self) -> tuple[int, ...]:
        """What landing costs, before the cell's weight."""
        charge = self.rules.charge
        return tuple(1 if charge == "rolls" else getattr(die, charge) for die in self.dice)

    @cached_property
    def allowed(self) -> tuple[bool, ...]:
        """Whether the die may ever stand like this."""
        return tuple(die.top not in self.rules.never_top for die in self.dice)

    @cached_property
    def finishing(self) -> tuple[bool, ...]:
        """Whether the die may end the route like this."""
        wanted = self.rules.goal_shows
        return tuple(all(getattr(die, side) == face for side, face in wanted) for die in self.dice)

    def label(self, before: int, after: int) -> int | None:
        """The number that a roll between two orientations may enter; `None` for any number."""
        match self.rules.numbers:
            case "top-before":
                return self.dice[before].top
            case "top-after":
                return self.dice[after].top
            case "bottom-after":
                return self.dice[after].bottom
            case "weight":
                return None

    # The rules that involve the board.

    def weight(self, number: int) -> int:
        return number if number != OPEN and self.rules.numbers == "weight" else 1

    @cached_property
    def start_cost(self) -> int:
        """What every route is charged at the start. With `any_start`, see `starts`."""
        return 0 if self.rules.any_start else self._start_charge(0)

    def _start_charge(self, orientation: int) -> int:
        if self.rules.charge == "rolls" or not self.rules.charge_start:
            return 0
        return self.charges[orientation] * self.weight(self.board.number(self.start))

    @cached_property
    def starts(self) -> dict[int, int]:
        """The orientations in which the die may start, each with its charge. Of those that show
        the same numbers, only the first is here."""
        first = map(self.dice.index, self.dice) if self.rules.any_start else [0]
        return {o: self._start_charge(o) for o in first if self.allowed[o]}

    def route(self, rolls: str, start: int) -> Route:
        """The route of these rolls from one of the `starts`."""
        return Route.of(rolls).starting(self.dice[start] if self.rules.any_start else None)

    def starting(self, die: Die) -> "RollingPuzzle":
        """The puzzle once it is settled how the die stands at the start."""
        return replace(self, die=die, rules=replace(self.rules, any_start=False))

    def exits(self, cell: Cell) -> Sequence[Exit]:
        """The rolls from a cell that the board allows, however the die stands. On an endless
        board they keep to the `window`, so that a graph of them is finite."""
        if (known := self._exits.get(cell)) is None:
            if self.board.finite:
                known = [way for roll in MOVES if (way := self.exit(cell, roll))]
            elif self.window:
                known = self.window.exits(cell)
            else:
                raise InputError(
                    f"the {self.board} has no end; give the puzzle a board, or have "
                    "cubeworks.solve call your build_graph, which gives it a window"
                )
            self._exits[cell] = known
        return known

    @cached_property
    def _exits(self) -> dict[Cell, Sequence[Exit]]:
        return {}

    def exit(self, cell: Cell, roll: str) -> Exit | None:
        if roll not in self.rules.moves:
            return None
        dx, dy = MOVES[roll]
        target = (cell[0] + dx, cell[1] + dy)
        number = self.board.number(target)
        return None if number == WALL or self.board.fenced(cell, target) else (roll, target, number)

    def may_land(self, before: int, after: int, number: int) -> bool:
        """Whether a roll between two orientations may enter a cell with this number."""
        return self.allowed[after] and (
            number == OPEN or self._labels[before][after] in (None, number)
        )

    @cached_property
    def _labels(self) -> list[dict[int, int | None]]:
        return [{to: self.label(at, to) for to in row.values()} for at, row in enumerate(ROLL)]

    def land(self, before: int, roll: str, number: int) -> tuple[int, int] | None:
        """The orientation after a roll onto a cell with this number, and the cost of that roll;
        `None` if a rule forbids it. Every search of ours rolls the die by this."""
        after = ROLL[before][roll]
        if not self.may_land(before, after, number):
            return None
        return after, self.charges[after] * self.weight(number)

    def roll(self, cell: Cell, orientation: int, roll: str) -> tuple[Cell, int, int] | None:
        """Likewise from a cell, with the cell that it leads to."""
        way = self.exit(cell, roll)
        landed = way and self.land(orientation, roll, way[2])
        return (way[1], *landed) if way and landed else None

    def leg_after(self, leg: int, cell: Cell) -> int:
        """The leg, which is the number of `via` cells visited, after standing on a cell."""
        while leg < len(self.via) and self.via[leg] == cell:
            leg += 1
        return leg

    def finished(self, cell: Cell, orientation: int, leg: int) -> bool:
        return self.goal in (cell, None) and leg == len(self.via) and self.finishing[orientation]

    @cached_property
    def must_leave(self) -> bool:
        """Whether only `must_move` or `tour` makes the die leave the start."""
        must_move = self.rules.must_move or self.rules.tour
        return must_move and set(self.stops) == {self.start}

    def openings(self) -> list[tuple[str, Cell, int, int]]:
        """Where a search begins, as rolls, cell, orientation and cost so far: at the start or, if
        the die `must_leave`, one roll away."""
        if not self.must_leave:
            return [("", self.start, 0, self.start_cost)]
        rolled = ((roll, self.roll(self.start, 0, roll)) for roll in MOVES)
        return [(roll, to[0], to[1], self.start_cost + to[2]) for roll, to in rolled if to]

    @cached_property
    def features(self) -> dict[str, str]:
        """The kind of board and the rules in play beyond the defaults, with the words for each."""
        board, rules = self.board, self.rules
        sides = (board.width is not None) + (board.height is not None)
        used = {
            ("plane", "the unbounded plane"): sides == 0,
            ("strip", "an endless strip"): sides == 1,
            ("board", "a finite board"): sides == 2,
            ("map", "a map"): board.rows,
            ("fences", "fences"): board.fences,
            ("via", "via cells"): self.via,
            ("charge", "another charge"): rules.charge != "bottom" or not rules.charge_start,
            ("never_top", "never_top"): rules.never_top,
            ("goal_shows", "goal_shows"): rules.goal_shows,
            ("must_move", "must_move"): rules.must_move,
            ("moves", "limited moves"): len(rules.moves) < len(MOVES),
            ("any_start", "any_start"): rules.any_start,
            ("tour", "tours"): rules.tour,
        }
        return dict(feature for feature, present in used.items() if present)

    def require_only(self, *obeyed: str, data: Collection[str] = ()) -> None:
        """For a model with rules of its own: raises `InputError` if the puzzle has more than a
        plain finite board, a start, the parts that are named as `obeyed`, and these keys of `data`.

        A part is `plane`, `strip`, `walls`, `numbers`, `fences`, `die`, `goal`, `via`, or a key
        under [rules]. Every roll is taken to cost 1 unless `charge` is obeyed.
        """
        board, rules = self.board, self.rules.to_dict()
        if rules.get("charge") == "rolls":
            del rules["charge"]
        parts = {name: f"the rule {name}" for name in rules}
        parts |= {name: self.features[name] for name in _BOARD_PARTS if name in self.features}
        if any(WALL in row for row in board.rows):
            parts["walls"] = "walls"
        if board.largest >= 0:
            parts["numbers"] = "numbers on a map (an open cell is written . and a wall or hole #)"
        if self.die_given:
            parts["die"] = "a die"
        if self.goal is not None:
            parts["goal"] = "a goal"
        ignored = [words for name, words in parts.items() if name not in obeyed]
        refuse_ignored(self.data, data, ignored)
