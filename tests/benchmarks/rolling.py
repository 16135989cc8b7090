"""`graph`, `flow`, `grid`, and copies of the networkx models.

Times within this process are CPU times, the best of a few runs.
"""

import json
import random
import statistics
import sys
import tempfile
import time
import tomllib
from functools import partial
from pathlib import Path

import numpy as np

import cubeworks
from benchmarks.measuring import command, figure, measured, process, show
from cubeworks.models.rolling import model
from cubeworks.models.rolling.board import WALL, Board
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.die import Die
from cubeworks.models.rolling.flow import search as flow
from cubeworks.models.rolling.grid import search as grid
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.search import Search
from support.cases import rows

STANDARD = Die(1, 6, 5, 2, 3, 4)


def timed(work, repeats=3):
    """The least CPU time of some runs, and what the last returned."""
    seconds = []
    for _ in range(repeats):
        started = time.process_time()
        answer = work()
        seconds.append(time.process_time() - started)
    return min(seconds), answer


def solved(method, puzzle, repeats=3):
    """The time and the checked cost."""
    seconds, found = timed(lambda: method(puzzle, Search()), repeats)
    (route,), cost = found.answers, found.cost
    replayed = replay(puzzle, route)
    assert (replayed.fault, replayed.cost) == (None, cost)
    return seconds, cost


def random_board(side):
    """Weights from 1 to 9 and a tenth of walls, to be crossed from corner to corner."""
    rng = random.Random(side)

    def number(x, y):
        by_a_corner = min(x + y, 2 * side - 2 - x - y) < 4
        return WALL if rng.random() < 0.1 and not by_a_corner else rng.randint(1, 9)

    numbers = tuple(tuple(number(x, y) for x in range(side)) for y in range(side))
    return RollingPuzzle(STANDARD, (0, 0), (side - 1, side - 1), board=Board(side, side, numbers))


def as_file(puzzle):
    lines = (" ".join("#" if n == WALL else str(n) for n in row) for row in puzzle.board.rows[::-1])
    return "\n".join(
        [
            f'kind = "rolling"\nstart = {list(puzzle.start)}\ngoal = {list(puzzle.goal)}\n[die]',
            *(f"{side} = {face}" for side, face in puzzle.die._asdict().items()),
            '[board]\nmap = """',
            *lines,
            '"""\n',
        ]
    )


def whole_process(puzzle, method):
    """The command's time by the clock, its peak memory in MB as sampled, and its cost."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "board.toml")
        path.write_text(as_file(puzzle), encoding="utf-8")
        run = command("solve", path, "--method", method, "--json")
    return run.seconds, run.megabytes, json.loads(run.out)["cost"]


def scipy_dijkstra(puzzle):
    """The time and cost of scipy's search on the states of `graph`; `None` without scipy."""
    try:
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra
    except ImportError:
        return None
    graph = model.build_graph(puzzle)
    number = {state: index for index, state in enumerate(sorted(graph))}
    arcs = np.array([(number[a], number[b], cost) for a, b, cost in graph.edges(data="cost")])
    tails, heads = arcs[:, :2].T.astype(np.int32)
    matrix = csr_array((arcs[:, 2].astype(float), (tails, heads)), shape=(len(number),) * 2)
    start = number[graph.graph["start"]]
    seconds, (costs, _) = timed(partial(dijkstra, matrix, indices=start, return_predecessors=True))
    least = min(costs[number[goal]] for goal in graph.graph["goals"] if goal in number)
    return seconds, puzzle.start_cost + int(least)


def far_goals():
    times = {}
    for row in rows("rolling/plane.csv"):
        *faces, x, y, known = map(int, row.values())
        die = Die(*faces)
        times[die, (x, y)], cost = solved(flow.solve, RollingPuzzle(die, (0, 0), (x, y)))
        assert cost == known
    work = f"`flow`, the {len(times)} goals of `plane.csv`, up to 10⁹ cells away: median and worst"
    yield (
        work,
        " and ".join(f"{figure(1000 * f(times.values()))} ms" for f in (statistics.median, max)),
    )


def a_million_cells():
    seconds, megabytes, cost = whole_process(big := random_board(1000), "grid")
    assert cost == solved(grid.solve, big, 1)[1]
    yield "`grid`, 1000×1000, whole process", f"{figure(seconds)} s and {megabytes:.0f} MB"


def rivals():
    puzzle = random_board(200)
    results = [cubeworks.solve(puzzle, name) for name in ("grid", "astar", "dijkstra", "graph")]
    assert len({result.cost for result in results}) == 1
    for result in results:
        yield measured(f"`{result.method}`, 200×200", result.seconds, " s")
    if found := scipy_dijkstra(puzzle):
        assert found[1] == results[0].cost
        yield measured("scipy's Dijkstra on that graph, given ready made", found[0], " s")


def as_script(name, folder, fields=None):
    """A fresh copy of a model, run as a whole command. Gives its time and its result."""
    command("new", name, repeats=1, folder=folder)
    if fields:
        Path(folder, f"{name}.toml").write_text(fields, encoding="utf-8")
    run = process([sys.executable, f"{name}.py", f"{name}.toml", "--json"], folder=folder)
    return run.seconds, json.loads(run.out)


def copied_models():
    far = "start = [0, 0]\ngoal = [40, 40]\ndie = { top = 1, front = 2 }"
    with tempfile.TemporaryDirectory() as folder:
        seconds, result = as_script("rolling", folder, far)
        known = cubeworks.solve(tomllib.loads(far), "flow").cost
        assert (result["status"], result["cost"], result.get("assumed")) == ("solved", known, None)
        work = "a copy of the script proves the goal (40, 40) on the plane, as a whole command"
        yield measured(work, seconds, " s")
        seconds, result = as_script("tray", folder)
        assert (result["status"], result["rolls"]) == ("solved", 36)
        yield measured("the example `tray` on Harris's eight cubes, likewise", seconds, " s")


def main():
    grid.warm_up(random_board(4))
    lines = (
        line for part in (far_goals, a_million_cells, rivals, copied_models) for line in part()
    )
    show("The rolling cube", ("work", "measured"), lines)
