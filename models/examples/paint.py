"""A cube that picks up paint, as a shortest path in a graph.

A blank cube stands on the start, and some cells are wet with paint. On each landing, the cell and
the cube's bottom face exchange their paint. The cube must end with all six faces painted, on the
goal if there is one, in the fewest rolls.

The puzzle file gives a board or a map, a start, and the wet cells as `paint` under [data].

    python paint.py paint.toml
"""

from collections.abc import Iterator
from typing import NamedTuple

import networkx as nx

import cubeworks

KIND = "rolling"

Cell = tuple[int, int]

CYCLES = {
    "F": ("top", "back", "bottom", "front"),
    "B": ("top", "front", "bottom", "back"),
    "R": ("top", "right", "bottom", "left"),
    "L": ("top", "left", "bottom", "right"),
}
"""A roll moves the face on each of these sides to the next side."""
NEXT = {roll: dict(zip(way, way[1:] + way[:1], strict=True)) for roll, way in CYCLES.items()}


class State(NamedTuple):
    cell: Cell
    painted: frozenset[str]
    """The sides of the cube that have paint on them."""
    wet: frozenset[Cell]


def build_graph(puzzle: cubeworks.RollingPuzzle) -> "nx.DiGraph[State]":
    """A 4x4 board has over a million states, so the graph is grown only as far as it must be."""
    start = State(puzzle.start, frozenset(), wet_cells(puzzle))

    def rolls_from(state: State) -> Iterator[tuple[str, State, int]]:
        for roll, cell, _ in puzzle.exits(state.cell):
            yield roll, landed(state, roll, cell), 1

    def is_goal(state: State) -> bool:
        return len(state.painted) == 6 and puzzle.goal in (state.cell, None)

    return cubeworks.grow_graph(puzzle, start, rolls_from, is_goal)


def landed(state: State, roll: str, cell: Cell) -> State:
    painted, wet = frozenset(NEXT[roll].get(side, side) for side in state.painted), state.wet
    if ("bottom" in painted) != (cell in wet):
        painted, wet = painted ^ {"bottom"}, wet ^ {cell}
    return State(cell, painted, wet)


def wet_cells(puzzle: cubeworks.RollingPuzzle) -> frozenset[Cell]:
    puzzle.require_only("walls", "goal", data=["paint"])
    paint, cells = puzzle.data["paint"], [list(cell) for cell in puzzle.board.open_cells()]
    if not isinstance(paint, list) or any(cell not in cells for cell in paint):
        raise cubeworks.InputError(f"paint must list open cells, as in [[0, 1]], not {paint!r}")
    return frozenset((x, y) for x, y in paint)


def check_answer(puzzle: cubeworks.RollingPuzzle, rolls: str) -> str | None:
    """Follows each painted face as a vector, so it shares no logic with the model."""
    (x, y), wet, floor = puzzle.start, set(wet_cells(puzzle)), puzzle.board.open_cells()
    faces: set[tuple[int, int, int]] = set()
    for number, roll in enumerate(rolls, 1):
        dx, dy = {"F": (0, 1), "B": (0, -1), "R": (1, 0), "L": (-1, 0)}[roll]
        x, y = x + dx, y + dy
        if (x, y) not in floor:
            return f"roll {number} leads to {(x, y)}, which is no open cell"
        faces = {(dx * c, b, -dx * a) if dx else (a, dy * c, -dy * b) for a, b, c in faces}
        if (x, y) in wet and (0, 0, -1) not in faces:
            wet.remove((x, y))
            faces.add((0, 0, -1))
        elif (x, y) not in wet and (0, 0, -1) in faces:
            wet.add((x, y))
            faces.remove((0, 0, -1))
    if len(faces) < 6:
        return f"the cube ends with paint on {len(faces)} of its faces, not on all six"
    if puzzle.goal not in ((x, y), None):
        return f"the cube ends on {(x, y)}, not on the goal"
    return None


def draw_answer(puzzle: cubeworks.RollingPuzzle, rolls: str) -> Iterator[cubeworks.Drawing]:
    """How the terminal, the picture and the page show the start, and the state after each roll."""
    paint = cubeworks.Mark("P", "blue", "paint, on a cell or on a face")
    states = [State(puzzle.start, frozenset(), wet_cells(puzzle))]
    for roll in rolls:
        cells = {letter: cell for letter, cell, _ in puzzle.exits(states[-1].cell)}
        states.append(landed(states[-1], roll, cells[roll]))
    for state in states:
        cube = cubeworks.Piece(state.cell, faces=dict.fromkeys(state.painted, paint))
        yield cubeworks.Drawing(cells=dict.fromkeys(state.wet, paint), pieces=[cube])


if __name__ == "__main__":
    cubeworks.main()
