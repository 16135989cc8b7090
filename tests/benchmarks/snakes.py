"""`bitboard` and `beam` on boxes of 64 cells and more."""

import json
import random
import shlex
import tempfile
from statistics import mean, median

import cubeworks
from benchmarks.measuring import CUBEWORKS, MEASURED, command, figure, measured, process, show
from cubeworks.models.snake.design.wander import Wanderer
from cubeworks.models.snake.shape import Shape
from support.cases import rows
from support.snakes import KING

PEER_LIMIT = 20


def listed(box):
    return [row["chain"] for row in rows(f"snake/{box}.csv")]


def counted(chain, repeats=3, box=None, **options):
    """The count with the median solving time."""
    puzzle = {"chain": chain, "box": box}
    results = [cubeworks.solve(puzzle, "bitboard", count=True, **options) for _ in range(repeats)]
    return sorted(results, key=lambda result: result.seconds)[repeats // 2]


def count_lines():
    king = counted(KING, 9, workers=1)
    assert king.count == 4
    yield measured("the King Snake's 4 foldings, on one thread", 1000 * king.seconds, " ms")
    cases = [(row, counted(row["chain"], workers=1)) for row in rows("snake/4x4x4.csv")]
    assert all(str(result.count) == row["foldings"] for row, result in cases if row["foldings"])
    times = [result.seconds for _, result in cases]
    work = f"the {len(cases)} chains of `4x4x4.csv`, on one thread: median and worst"
    yield work, f"{figure(median(times))} s and {figure(max(times))} s"
    times = [counted(chain, 1, "4x4x5").seconds for chain in listed("4x4x5")]
    work = f"the {len(times)} chains of `4x4x5.csv`: median and worst"
    yield work, f"{figure(median(times))} s and {figure(max(times))} s"
    five = counted(listed("5x5x5")[16], 1)
    work = f"the {five.count} foldings of row 17 of `5x5x5.csv`, which has 38 straight joints"
    yield measured(work, five.seconds, " s")


def counts():
    show("Counting foldings", MEASURED, count_lines())


def best_time(words, cores=None):
    """Of a whole process, in a folder where it can leave what files it likes."""
    with tempfile.TemporaryDirectory() as folder:
        first = process(words, folder, PEER_LIMIT, cores).seconds
        more = range(4 if first < PEER_LIMIT else 0)
        return min([first, *(process(words, folder, cores=cores).seconds for _ in more)])


def peers(others):
    programs = [("Cubeworks", *([*CUBEWORKS, "snake", c, "--json"] for c in (KING, KING[::-1])))]
    programs += [(name, *map(shlex.split, lines)) for name, *lines in others]

    def time_in_words(words):
        seconds = best_time(words, cores=1)
        return f"{seconds:.2f} s" if seconds < PEER_LIMIT else f"over {PEER_LIMIT} s"

    lines = ((name, *map(time_in_words, ends)) for name, *ends in programs)
    show("Other solvers", ("solver", "from the first end", "from the last end"), lines)
    toys = ("classic", "dice", "king")
    times = (command("solve", name, repeats=11).seconds for name in toys)
    lines = (measured(f"`cubeworks solve {n}`", t, " s") for n, t in zip(toys, times, strict=True))
    show("Whole commands", MEASURED, lines)


def fresh_chain(box, seed):
    wanderer = Wanderer(Shape.box(*box), False, random.Random(seed))
    for _ in range(5):
        wanderer.shuffle()
    return wanderer.chain()


def first_foldings(name, chains, limit):
    def run(chain, limit):
        return command("snake", chain, "--time-limit", limit, "--json", repeats=1)

    run(chains[0], 0.1)  # compiles the kernels for this width
    runs = [run(chain, limit) for chain in chains]
    records = [json.loads(one.out) for one in runs]
    assert all(record["status"] in ("solved", "stopped") for record in records)
    seconds = [record["seconds"] for record in records if "cells" in record]
    return (
        name,
        f"{mean(chain.count('S') for chain in chains):.0f}",
        f"{len(seconds)} of {len(chains)} within {limit} s",
        f"{figure(median(seconds))} s",
        f"{max(one.megabytes for one in runs):.0f} MB",
    )


def big_boxes():
    sets = [
        ("random 5x5x5", [fresh_chain((5, 5, 5), seed) for seed in range(40)], 30),
        ("`5x5x5.csv`", listed("5x5x5"), 30),
        ("`6x6x6.csv`", listed("6x6x6"), 60),
    ]
    header = ("chains", "straight joints", "folded", "median", "peak memory")
    show("One folding of a big box", header, (first_foldings(*one) for one in sets))
