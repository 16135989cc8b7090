"""Cubes that roll in a tray, as a shortest path in a graph that is grown from both ends.

Cubes fill the board but for one empty cell, and each has one marked face. A roll tips a cube into
the empty cell, and its letter is the way that the cube goes. The tray must come to look like `end`,
in the fewest rolls. A mark is the side that the marked face is on: U is up, D down, N towards +y,
S towards -y, E towards +x and W towards -x.

The puzzle file gives a board, the empty cell as its start, and `begin` and `end` under [data]. Each
is a list of rows of marks, from the top, with . for the empty cell. In `end`, ? is any cube.

    python tray.py tray.toml
"""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import networkx as nx

import cubeworks

KIND = "rolling"

MARKS = "UDNSEW"
TURNS = {"F": "UNDSU", "B": "USDNU", "R": "UEDWU", "L": "UWDEU"}
"""A roll moves a mark on each of these sides to the next side."""
OPPOSITE = {"F": "B", "B": "F", "R": "L", "L": "R"}


class State(NamedTuple):
    marks: str
    """The rows from the top, with a / between them, as in UUU/U.U/UUU."""


def build_graph(puzzle: cubeworks.RollingPuzzle) -> "nx.DiGraph[State]":
    start, end = State("/".join(rows_of(puzzle, "begin"))), "/".join(rows_of(puzzle, "end"))

    def is_goal(state: State) -> bool:
        return all(wanted in (mark, "?") for mark, wanted in zip(state.marks, end, strict=True))

    if end.count("?") > 4:  # there are too many goals to list, and so one is never far away
        return cubeworks.grow_graph(puzzle, start, rolls_from, is_goal)
    choices = [MARKS if wanted == "?" else wanted for wanted in end]
    goals = [State("".join(marks)) for marks in product(*choices)]
    return cubeworks.grow_graph(puzzle, start, rolls_from, goals, rolls_into=rolls_into)


def rolls_from(state: State) -> Iterator[tuple[str, State, int]]:
    """Each cube beside the empty cell can roll into it."""
    empty, row = state.marks.index("."), (state.marks + "/").index("/") + 1
    for roll, cube in (("F", empty + row), ("B", empty - row), ("R", empty - 1), ("L", empty + 1)):
        if 0 <= cube < len(state.marks) and (mark := state.marks[cube]) != "/":
            marks, sides = list(state.marks), TURNS[roll]
            marks[empty] = sides[sides.index(mark) + 1] if mark in sides else mark
            marks[cube] = "."
            yield roll, State("".join(marks)), 1


def rolls_into(state: State) -> Iterator[tuple[str, State, int]]:
    """Every roll is undone by the opposite one."""
    for roll, before, cost in rolls_from(state):
        yield OPPOSITE[roll], before, cost


def rows_of(puzzle: cubeworks.RollingPuzzle, key: str) -> list[str]:
    """The rows of `begin` or of `end`, checked against the board."""
    puzzle.require_only("goal", data=["begin", "end"])
    rows, board = puzzle.data[key], puzzle.board
    marks = MARKS + "?" if key == "end" else MARKS
    row_pattern = f"[{marks}.]{{{board.width}}}"
    fits = isinstance(rows, list) and len(rows) == board.height
    if not (fits and all(re.fullmatch(row_pattern, str(row)) for row in rows)):
        raise cubeworks.InputError(
            f"{key} must be a list of {board.height} rows, each of {board.width} of the marks "
            f"{marks} or a . for the empty cell, not {rows!r:.60}"
        )
    if "".join(rows).count(".") != 1:
        raise cubeworks.InputError(f"{key} must have just one empty cell")
    role, cell = ("start", puzzle.start) if key == "begin" else ("goal", puzzle.goal)
    if cell and rows[-1 - cell[1]][cell[0]] != ".":
        raise cubeworks.InputError(f"the {role} {cell} must be the empty cell of {key}")
    return list(rows)


def check_answer(puzzle: cubeworks.RollingPuzzle, rolls: str) -> str | None:
    """Follows each marked face as a vector, so it shares no logic with the model."""
    vectors = {"U": (0, 0, 1), "N": (0, 1, 0), "E": (1, 0, 0)}
    vectors |= {"D": (0, 0, -1), "S": (0, -1, 0), "W": (-1, 0, 0)}
    begin, end = (rows_of(puzzle, key)[::-1] for key in ("begin", "end"))
    (x, y), cells = puzzle.start, puzzle.board.open_cells()
    cubes = {(i, j): vectors[begin[j][i]] for i, j in cells if (i, j) != puzzle.start}
    for number, roll in enumerate(rolls, 1):
        dx, dy = {"F": (0, 1), "B": (0, -1), "R": (1, 0), "L": (-1, 0)}[roll]
        if (x - dx, y - dy) not in cubes:
            return f"roll {number} has no cube to tip {roll} into the empty cell {(x, y)}"
        a, b, c = cubes.pop((x - dx, y - dy))
        cubes[x, y] = (dx * c, b, -dx * a) if dx else (a, dy * c, -dy * b)
        x, y = x - dx, y - dy
    if end[y][x] != ".":
        return f"the empty cell ends at {(x, y)}, where there should be a cube"
    for (x, y), face in cubes.items():
        if end[y][x] != "?" and vectors[end[y][x]] != face:
            return f"the cube on {(x, y)} doesn't end with its mark on the side {end[y][x]}"
    return None


def draw_answer(puzzle: cubeworks.RollingPuzzle, rolls: str) -> Iterator[cubeworks.Drawing]:
    """How the terminal, the picture and the page show the start, and the state after each roll."""
    sides = {"U": "top", "D": "bottom", "N": "back", "S": "front", "E": "right", "W": "left"}
    faces = {mark: {sides[mark]: cubeworks.Mark(mark, "blue", "a marked face")} for mark in MARKS}
    states = [State("/".join(rows_of(puzzle, "begin")))]
    for roll in rolls:
        states.append(next(after for way, after, _ in rolls_from(states[-1]) if way == roll))
    for state in states:
        cubes = [
            cubeworks.Piece((x, y), faces=faces[mark])
            for y, row in enumerate(reversed(state.marks.split("/")))
            for x, mark in enumerate(row)
            if mark != "."
        ]
        yield cubeworks.Drawing(pieces=cubes, caption=f"Rows: {state.marks}.")


if __name__ == "__main__":
    cubeworks.main()
