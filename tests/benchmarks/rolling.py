"""`graph`, `flow` and `grid`.

Times within this process are CPU times, the best of a few runs.
"""

import gc
import json
import random
import statistics
import tempfile
import time
import tracemalloc
from dataclasses import replace
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np

import cubeworks
from benchmarks.measuring import command, measured, show
from cubeworks.models.rolling import baselines, model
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
    seconds, (route, cost) = timed(lambda: method(puzzle, Search()), repeats)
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


def peak_memory(puzzle):
    """The most that `grid` has allocated at once, in MB."""
    tracemalloc.start()
    try:
        grid.solve(puzzle, Search())
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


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
    ratio = max(times[die, (10**9, 700_000_001)] / times[die, (1000, 777)] for die, _ in times)
    work = f"`flow`, {len(times)} goals on the plane, all proved"
    yield measured(f"{work}: median", statistics.median(times.values()), " s")
    yield measured(f"{work}: worst", max(times.values()), " s")
    yield measured("`flow`, 10⁹ away against 10³ away, the worst die", ratio, "×")


def a_million_cells():
    small, big = random_board(316), random_board(1000)
    (small_time, _), (big_time, cost) = solved(grid.solve, small), solved(grid.solve, big)
    seconds, megabytes, printed = whole_process(big, "grid")
    assert printed == cost
    yield measured("`grid`, 1000×1000, whole process: time", seconds, " s")
    yield measured("`grid`, 1000×1000, whole process: memory", megabytes, " MB")
    work = "`grid`, 1000×1000 against 316×316"
    times = f"{big_time:.3g} s and {small_time:.3g} s"
    yield measured(f"{work}: time ({times})", big_time / small_time, "×")
    most, least = peak_memory(big), peak_memory(small)
    yield measured(f"{work}: memory ({most:.3g} MB and {least:.3g} MB)", most / least, "×")


def rivals():
    puzzle = random_board(200)
    seconds, cost = solved(grid.solve, puzzle)
    by_graph = cubeworks.solve(puzzle, "graph")
    others = {"`graph`": (by_graph.seconds, by_graph.cost), "scipy": scipy_dijkstra(puzzle)}
    for name, found in others.items():
        work = f"`grid` ({seconds:.3g} s), 200×200: speed against {name}"
        if found is None:
            yield work, "skipped: scipy isn't installed"
            continue
        assert found[1] == cost
        yield measured(f"{work} ({found[0]:.3g} s)", found[0] / seconds, "×")


def state_graph():
    """Against networkx itself, given the same edges ready made."""
    graph = cubeworks.build_graph(puzzle := random_board(120))
    edges, start = list(graph.edges(data=True)), graph.graph["start"]
    del graph

    def networkx(collector):
        gc.collect()
        collector()
        started = time.process_time()
        plain = nx.DiGraph()
        plain.add_edges_from(edges)
        nx.single_source_dijkstra_path_length(plain, start, weight="cost")
        seconds = time.process_time() - started
        gc.enable()
        return seconds

    def ours():
        gc.collect()
        return cubeworks.solve(replace(puzzle), "graph").seconds

    rounds = [(ours(), networkx(gc.enable), networkx(gc.disable)) for _ in range(3)]
    seconds, *others = map(min, zip(*rounds, strict=True))
    yield measured(f"`graph`, 120×120, {len(edges):,} edges", seconds, " s")
    for how, other in zip(("as it comes", "with the collector off"), others, strict=True):
        yield measured(f"its time against networkx {how} ({other:.3g} s)", seconds / other, "×")


def on_the_plane():
    for distance in (2, 3, 5, 10, 20):
        puzzle = RollingPuzzle(STANDARD, (0, 0), (distance, distance))
        times = [solved(method, puzzle)[0] for method in (baselines.astar, flow.solve)]
        yield str(puzzle.goal), *(f"{seconds:.3f} s" for seconds in times)


def on_boards():
    for side in (20, 40, 60, 80):
        puzzle = random_board(side)
        times = [whole_process(puzzle, method)[0] for method in ("astar", "grid")]
        yield f"{side}×{side}", *(f"{seconds:.2f} s" for seconds in times)


def main():
    grid.warm_up(random_board(4))
    lines = (line for part in (state_graph, far_goals, a_million_cells, rivals) for line in part())
    show("Far goals and big boards", ("work", "measured"), lines)
    show("Near goals on the plane, solving time", ("goal", "`astar`", "`flow`"), on_the_plane())
    show("Small boards, whole process", ("board", "`astar`", "`grid`"), on_boards())
