"""Every chain that folds into a box: all paths through it are enumerated once, and grouped.

A chain of nothing but slots has every path as a folding. Each path's joints are packed into a
*pattern*, a word with a bit set for each turn and the first joint highest. Of the patterns that one
chain has, read from either end or from anywhere on a loop, only the least is counted.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cubeworks.models.errors import InputError
from cubeworks.models.search import Search
from cubeworks.models.snake.bitboard import search as bitboard
from cubeworks.models.snake.bitboard.kernel import DEGREES
from cubeworks.models.snake.bitboard.planning import shares_of
from cubeworks.models.snake.bitboard.tree import Share, Tree
from cubeworks.models.snake.plans import Plan
from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, TURN, SnakePuzzle
from cubeworks.models.snake.shape import Shape
from cubeworks.models.snake.symmetry import Classes

MOST_CELLS = 64
MOST_NODES = 5 * 10**8
SHARES = 64
PATHS_PER_MERGE = 2_000_000

Table = NDArray[np.uint64]
"""Rows of pattern, count and distinct, sorted by pattern."""


def shares(box: Shape, loop: bool) -> list[Share]:
    """The enumeration in shares. Raises `InputError` if it is too big to finish."""
    if len(box) <= MOST_CELLS:
        estimate = _tree(box, loop).estimate(Plan(), 1024, np.random.default_rng(0))
        if estimate.nodes <= MOST_NODES:
            return shares_of(Plan(), estimate, SHARES if estimate.nodes > 10**7 else 8)
    raise InputError(
        f"the {box} is too big for a census to finish; "
        "`cubeworks design` makes chains for it to order"
    )


def count_share(box: Shape, loop: bool, share: Share, search: Search) -> Table:
    tables, unmerged = [merge([])], 0
    for paths in bitboard.blocks(_tree(box, loop), search, [share]):
        tables.append(_rows(box, loop, paths))
        unmerged += len(paths)
        if unmerged > PATHS_PER_MERGE:
            tables, unmerged = [merge(tables)], 0
    return merge(tables)


def merge(tables: Iterable[Table]) -> Table:
    rows = np.concatenate([np.empty((0, 3), np.uint64), *tables])
    rows = rows[rows[:, 0].argsort()]
    patterns, starts = np.unique(rows[:, 0], return_index=True)
    return np.column_stack((patterns, np.add.reduceat(rows[:, 1:], starts))) if len(rows) else rows


def chains(box: Shape, loop: bool, table: Table) -> Iterator[tuple[str, int, int]]:
    """Each row as (chain, count, distinct)."""
    for row in table:
        pattern, count, distinct = row.tolist()
        yield _chain(pattern, _joint_count(box, loop)), count, distinct


def _joint_count(box: Shape, loop: bool) -> int:
    return len(box) if loop else len(box) - 2


def _chain(pattern: int, joints: int) -> str:
    return f"{pattern | 1 << joints:b}"[1:].replace("0", STRAIGHT).replace("1", TURN)


@lru_cache(maxsize=4)
def _tree(box: Shape, loop: bool) -> Tree:
    # Where any joint will do, walks prune next to nothing.
    return Tree(SnakePuzzle(SLOT * _joint_count(box, loop), box, loop), DEGREES)


@lru_cache(maxsize=4096)
def _classes(box: Shape, loop: bool, pattern: int) -> Classes:
    return Classes(SnakePuzzle(_chain(pattern, _joint_count(box, loop)), box, loop))


def _rows(box: Shape, loop: bool, paths: NDArray[np.int16]) -> Table:
    """A row for each path whose pattern is the least of its chain's."""
    # In a box, equal steps in space are equal steps in the cells' numbers.
    moves = np.diff(np.hstack((paths[:, -1:], paths, paths[:, :1])) if loop else paths)
    turns = moves[:, 1:] != moves[:, :-1]
    joints = turns.shape[1]
    forwards, backwards = _pack(turns), _pack(turns[:, ::-1])
    kept = np.flatnonzero(forwards <= backwards)
    symmetric = forwards == backwards
    for shift in range(1, joints if loop else 1):
        for words in (forwards, backwards):
            turned = (words[kept] << shift | words[kept] >> joints - shift) & (1 << joints) - 1
            symmetric[kept[turned == forwards[kept]]] = True
            kept = kept[forwards[kept] <= turned]
    rows = np.ones((len(kept), 3), np.uint64)
    rows[:, 0] = forwards[kept]
    for row in np.flatnonzero(symmetric[kept]):
        classes = _classes(box, loop, int(rows[row, 0]))
        rows[row, 2] = classes.stands_for_its_look(
            classes.canonical(tuple(paths[kept[row]].tolist()))
        )
    return rows


def _pack(turns: NDArray[np.bool_]) -> NDArray[np.uint64]:
    padded = np.zeros((len(turns), 64), np.bool_)
    padded[:, 64 - turns.shape[1] :] = turns
    return np.packbits(padded).view(">u8").astype(np.uint64)
