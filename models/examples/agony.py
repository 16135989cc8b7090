"""A die whose faces are unknown integers, as a shortest path in a graph.

The score starts at 0. Roll n adds n times the new top face to it, and the score must then equal the
number of the cell that the die has landed on. The die must reach the goal in the fewest rolls, and
may visit a cell again. The rules are those of Jane Street's puzzle Die Agony.

The puzzle file gives a board, a start, a goal, and `scores` under [data], by rows from the top.

    python agony.py agony.toml
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import networkx as nx

import cubeworks

KIND = "rolling"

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
    """The states may have no end, so the graph is grown only as far as the best routes."""
    scores = scores_of(puzzle)

    def rolls_from(state: State) -> Iterator[tuple[str, State, int]]:
        for roll, cell, _ in puzzle.exits(state.cell):
            top, rest = divmod(scores[cell] - state.score, state.rolls + 1)
            turned = tipped(state, roll)
            if rest == 0 and turned.top in (top, None):
                yield roll, turned._replace(cell=cell, score=scores[cell], top=top), 1

    def is_goal(state: State) -> bool:
        return state.cell == puzzle.end

    return cubeworks.grow_graph(puzzle, State(puzzle.start), rolls_from, is_goal)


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
    puzzle.require_only("walls", "goal", data=["scores"])
    rows, board = puzzle.data["scores"], puzzle.board

    def is_row(row: object) -> bool:
        return isinstance(row, list) and len(row) == board.width and set(map(type, row)) == {int}

    if not (isinstance(rows, list) and len(rows) == board.height and all(map(is_row, rows))):
        raise cubeworks.InputError(f"scores must be {board.height} rows of {board.width} integers")
    return {(x, y): rows[-1 - y][x] for x, y in board.open_cells()}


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


def draw_answer(puzzle: cubeworks.RollingPuzzle, rolls: str) -> Iterator[cubeworks.Drawing]:
    """How the terminal, the picture and the page show the start, and the state after each roll."""
    scores, state = scores_of(puzzle), State(puzzle.start)
    cells = {
        cell: cubeworks.Mark(str(score), meaning="the score that a cell asks for")
        for cell, score in scores.items()
    }
    yield cubeworks.Drawing(cells=cells, pieces=[cubeworks.Piece(state.cell)], caption="Score 0.")
    for number, roll in enumerate(rolls, 1):
        cell = next(cell for letter, cell, _ in puzzle.exits(state.cell) if letter == roll)
        top = (scores[cell] - state.score) // number
        caption = f"Score {state.score} + {number} x {top} = {scores[cell]}."
        state = tipped(state, roll)._replace(cell=cell, score=scores[cell], top=top)
        faces = {
            side: cubeworks.Mark(str(face), "yellow", "a face that is known")
            for side, face in zip(State._fields[3:], state[3:], strict=True)
            if face is not None
        }
        die = cubeworks.Piece(cell, faces=faces)
        yield cubeworks.Drawing(cells=cells, pieces=[die], caption=caption)


if __name__ == "__main__":
    cubeworks.main()
