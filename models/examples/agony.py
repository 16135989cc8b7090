"""A die whose faces are unknown integers, as a shortest path in a graph.

The score starts at 0. Roll n adds n times the new top face to it, and the score must then equal the
number of the cell that the die has landed on. The die must reach the goal in the fewest rolls, and
may visit a cell again. The rules are those of Jane Street's puzzle Die Agony.

The puzzle file gives a board, a start, a goal, and `scores` under [data], by rows from the top.

    python agony.py agony.toml
"""

from fractions import Fraction
from typing import NamedTuple

import networkx as nx

import cubeworks

Cell = tuple[int, int]


class State(NamedTuple):
    cell: Cell
    rolls: int = 0
    score: int = 0
    # A face is unknown until it has been on top.
    top: int | None = None
    bottom: int | None = None
    front: int | None = None
    back: int | None = None
    left: int | None = None
    right: int | None = None


def build_graph(puzzle: cubeworks.RollingPuzzle) -> "nx.DiGraph[State]":
    """The graph may be endless, so this stops at the depth of the first goal."""
    scores, start = scores_of(puzzle), State(puzzle.start)
    graph: nx.DiGraph[State] = nx.DiGraph(puzzle=puzzle, start=start)
    graph.add_node(start)
    layer = [start]
    while layer and all(state.cell != puzzle.end for state in layer):
        reached: dict[State, None] = {}
        for state in layer:
            for roll, cell, _ in puzzle.exits(state.cell):
                top, rest = divmod(scores[cell] - state.score, state.rolls + 1)
                turned = tipped(state, roll)
                if rest == 0 and turned.top in (top, None):
                    after = turned._replace(cell=cell, score=scores[cell], top=top)
                    graph.add_edge(state, after, roll=roll, cost=1)
                    reached[after] = None
        layer = list(reached)
    graph.graph["goals"] = [state for state in layer if state.cell == puzzle.end]
    return graph


def tipped(state: State, roll: str) -> State:
    top, bottom, front, back, left, right = state[3:]
    faces = {
        "F": (front, back, bottom, top, left, right),
        "B": (back, front, top, bottom, left, right),
        "R": (left, right, front, back, bottom, top),
        "L": (right, left, front, back, top, bottom),
    }
    return State(state.cell, state.rolls + 1, state.score, *faces[roll])


def scores_of(puzzle: cubeworks.RollingPuzzle) -> dict[Cell, int]:
    rows, board = puzzle.data["scores"], puzzle.board
    cells, whole_row = board.open_cells(), [int] * (board.width or 0)
    shape = isinstance(rows, list) and [isinstance(r, list) and list(map(type, r)) for r in rows]
    if shape != [whole_row] * (board.height or 0):
        raise cubeworks.InputError(f"scores must be {board.height} rows of {board.width} integers")
    return {(x, y): rows[-1 - y][x] for x, y in cells}


def check_answer(puzzle: cubeworks.RollingPuzzle, rolls: str) -> str | None:
    """Follows each known face as a vector, so it shares no logic with the model."""
    (x, y), scores, total = puzzle.start, scores_of(puzzle), 0
    faces: dict[tuple[int, int, int], Fraction] = {}
    for number, roll in enumerate(rolls, 1):
        dx, dy = {"F": (0, 1), "B": (0, -1), "R": (1, 0), "L": (-1, 0)}[roll]
        x, y = x + dx, y + dy
        if (x, y) not in scores:
            return f"roll {number} leads to {(x, y)}, which is no open cell"
        faces = {
            (dx * c, b, -dx * a) if dx else (a, dy * c, -dy * b): face
            for (a, b, c), face in faces.items()
        }
        top = faces.setdefault((0, 0, 1), Fraction(scores[x, y] - total, number))
        if top.denominator != 1:
            return f"roll {number} needs the face {top}, which is no integer"
        if (total := total + number * int(top)) != scores[x, y]:
            return f"roll {number} makes the score {total}, but the cell has {scores[x, y]}"
    return None if (x, y) == puzzle.goal else f"the die ends on {(x, y)}, not on the goal"


if __name__ == "__main__":
    cubeworks.main()
