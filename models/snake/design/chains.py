"""New chains to order. Each is the chain of a random folding, or is spoilt so as not to fold."""

import random
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from cubeworks.models.errors import InputError, Stopped, Unsolvable
from cubeworks.models.search import Search
from cubeworks.models.snake import backtrack, layout
from cubeworks.models.snake.bitboard import search as bitboard
from cubeworks.models.snake.bitboard.tree import Tree
from cubeworks.models.snake.check import fault
from cubeworks.models.snake.design.wander import Wanderer
from cubeworks.models.snake.methods import METHODS
from cubeworks.models.snake.obstacles import obstacle
from cubeworks.models.snake.plans import Plan
from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, Folding, SnakePuzzle
from cubeworks.models.snake.shape import Shape
from cubeworks.models.snake.symmetry import spellings
from cubeworks.models.snake.twists.linkage import plannable
from cubeworks.models.snake.twists.opening import Locked
from cubeworks.models.snake.twists.plan import plan

COUNTABLE = 64
"""Cells in the largest shape whose foldings are counted."""
MOST_COUNTED = 100_000
PLANNABLE = 125
"""Cells in the largest shape whose chains must have a plan of twists."""
CLIMB_WIDTH, RATING_WIDTH = 256, 4096
"""The samples behind a rating: quick ones to climb by, and a fresh one for the record."""


@dataclass(frozen=True, kw_only=True)
class Order:
    shape: Shape
    loop: bool = False
    foldings: int | None = None
    straights: int | None = None
    chains: int = 1
    hardest: bool = False

    def __post_init__(self) -> None:
        if self.loop and len(self.shape) < 4:
            raise InputError("a loop needs at least four cells")
        for name, least in (("foldings", 0), ("straights", 0), ("chains", 1)):
            if (value := getattr(self, name)) is not None and value < least:
                raise InputError(f"--{name} must be {least} or more, not {value}")
        if (self.straights or 0) > self.joints:
            raise InputError(f"a chain for the {self.shape} has only {self.joints} joints")
        if self.foldings is not None and not self.countable:
            raise InputError(
                f"the {self.shape} is too big to count, so a number of foldings can't be proved; "
                "leave out --foldings"
            )
        if self.hardest and not layout.fits(self.shape):
            raise InputError(f"the {self.shape} is too big to rate; leave out --hardest")

    @property
    def stem(self) -> str:
        """How the designs' names begin."""
        size = "x".join(map(str, self.shape.size)) if self.shape.is_box else "shape"
        return f"{size}-loop" if self.loop else size

    @property
    def joints(self) -> int:
        return len(self.shape) - (0 if self.loop else 2)

    @property
    def countable(self) -> bool:
        return len(self.shape) <= COUNTABLE and layout.fits(self.shape)

    @property
    def blank(self) -> SnakePuzzle:
        """The chain of slots, whose foldings are those of all chains."""
        return SnakePuzzle(SLOT * self.joints, self.shape, self.loop)


@dataclass(frozen=True)
class Design:
    puzzle: SnakePuzzle
    foldings: int | None
    """Proved by exhaustive count, or `None`."""
    efforts: tuple[float, float] | None
    """The cubelets that an unaided search places from each end, per folding if those are known."""
    twists: int | None
    """Those of a checked plan, or `None` if it can't be told whether there is one."""

    @property
    def rating(self) -> float:
        """The effort from the easier end."""
        return min(self.efforts or [0])


def design(order: Order, search: Search) -> tuple[list[Design], str | None]:
    """The designs, and why there are fewer than ordered, if there are."""
    search = search.attempt("design", "nodes")
    if layout.fits(order.shape):
        METHODS["bitboard"].load(order.blank, search)
    found: list[Design] = []
    why = None
    try:
        for made in _designs(order, search):
            found.append(made)
            if order.hardest:
                found = sorted(found, key=lambda one: -one.rating)[: order.chains]
                search.note = f"best rating {found[0].rating:,.0f}"
            elif len(found) == order.chains:
                break
            else:
                search.note = f"{len(found)} of {order.chains} chains"
    except Stopped as stop:
        why = str(stop) if len(found) < order.chains or search.interrupted else None
    if order.hardest:  # the best of many noisy ratings flatters
        found = [replace(one, efforts=rate(one.puzzle, one.foldings)) for one in found]
    return found, why


def designed_puzzles(
    order: Order, search: Search, warn: Callable[[str], None]
) -> list[SnakePuzzle]:
    """For a program: just the puzzles, with a warning if there are fewer than ordered."""
    try:
        designs, shortfall = design(order, search)
    except Unsolvable as proof:
        designs, shortfall = [], str(proof)
    if shortfall:
        warn(f"made {len(designs):,} of {order.chains:,} chains: {shortfall}")
    return [replace(made.puzzle, name=f"{order.stem}-{n}") for n, made in enumerate(designs, 1)]


def rate(
    puzzle: SnakePuzzle, foldings: int | None, width: int = RATING_WIDTH
) -> tuple[float, float] | None:
    """Samples the tree of a search that sees only walls and collisions."""
    if not layout.fits(puzzle.shape):
        return None
    tree, rng = Tree(puzzle, rules=0), np.random.default_rng(width)
    first, last = (
        tree.estimate(end, width, rng).nodes / (foldings or 1)
        for end in (Plan(0, upwards=True), Plan(tree.size - 1, upwards=False))
    )
    return first, last


def _designs(order: Order, search: Search) -> Iterator[Design]:
    """Different chains that meet the order. For the hardest, each is a step from a good one."""
    rng = random.Random(search.options.seed)
    wanderer = _wanderer(order, rng, search)
    seen: set[str] = set()
    held, held_rating = list(wanderer.path), 0.0
    while True:
        search.check()
        if held_rating and rng.random() > 0.002:
            wanderer.path = list(held)
            for _ in range(rng.randint(1, 8)):
                wanderer.step()
        else:
            wanderer.shuffle()
            held_rating = 0
        while order.straights not in (None, wanderer.chain().count(STRAIGHT)):
            search.check()
            wanderer.step_towards(order.straights or 0)
        puzzle = SnakePuzzle(wanderer.chain(), order.shape, order.loop)
        if order.foldings == 0:
            puzzle = replace(puzzle, chain=_spoilt(puzzle.chain, rng))
        if obstacle(puzzle) or (key := min(spellings(puzzle.chain, puzzle.loop))) in seen:
            continue
        seen.add(key)
        cells = puzzle.folding(tuple(wanderer.path))
        if order.foldings != 0 and (problem := fault(puzzle, cells)):
            raise RuntimeError(f"a designed folding failed its check: {problem}")
        foldings = _count(puzzle, order, search)
        if order.foldings in (None, foldings):
            telling = foldings != 0 and plannable(puzzle) and len(cells) <= PLANNABLE
            twists = _twists(cells, search) if telling else None
            if telling and twists is None:
                continue
            width = CLIMB_WIDTH if order.hardest else RATING_WIDTH
            made = Design(puzzle, foldings, rate(puzzle, foldings, width), twists)
            if order.hardest and order.countable and foldings is None:
                continue
            if order.hardest and made.rating > held_rating * rng.uniform(0.6, 1):
                held, held_rating = list(wanderer.path), made.rating
            yield made


def _spoilt(chain: str, rng: random.Random) -> str:
    """With two joints exchanged. It looks just like a chain that folds, and often doesn't."""
    joints, a, b = list(chain), *rng.choices(range(len(chain) or 1), k=2)
    joints[a : a + 1], joints[b : b + 1] = joints[b : b + 1], joints[a : a + 1]
    return "".join(joints)


def _twists(cells: Folding, search: Search) -> int | None:
    """`None` unless the folding opens easily, since another chain costs less than a long search."""
    try:
        twists = plan(cells, search, rounds=0, polish=False)
    except Locked:
        return None
    return None if twists is None else len(twists)


def _wanderer(order: Order, rng: random.Random, search: Search) -> Wanderer:
    if reason := obstacle(order.blank):
        raise Unsolvable(reason)
    if order.shape.is_box:
        return Wanderer(order.shape, order.loop, rng)
    method = bitboard if layout.fits(order.shape) else backtrack
    if (start := next(method.foldings(order.blank, search), None)) is None:
        raise Unsolvable("an exhaustive search found no way through all of its cells")
    return Wanderer(order.shape, order.loop, rng, start)


def _count(puzzle: SnakePuzzle, order: Order, search: Search) -> int | None:
    """`None` if the shape is too big to count, or there are more foldings than can matter."""
    if not order.countable:
        return None
    most = MOST_COUNTED if order.foldings is None else order.foldings
    with closing(bitboard.foldings(puzzle, counting := search.side_search(count=True))) as paths:
        count = sum(1 for _ in islice(paths, most + 1))
    search.effort += counting.effort
    return count if count <= most else None
