"""`bitboard` and `beam` on boxes of 64 cells and more."""

import json
import random
import shlex
import tempfile
from itertools import count, islice
from statistics import geometric_mean, mean, median

import cubeworks
from benchmarks.measuring import CUBEWORKS, MEASURED, command, figure, measured, process, show
from cubeworks.models.snake.bitboard.planning import rough_size
from cubeworks.models.snake.design.wander import Wanderer
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape
from support.cases import rows
from support.snakes import KING

PEER_LIMIT, BASELINE_UP_TO = 20, 15


def solved(chain, repeats=3, **options):
    """The run with the median solving time."""
    results = [cubeworks.solve({"chain": chain}, **options) for _ in range(repeats)]
    assert all(result.status == "solved" for result in results)
    return sorted(results, key=lambda result: result.seconds)[repeats // 2]


def best_time(line):
    """Of another program, in a folder where it can leave what files it likes."""
    with tempfile.TemporaryDirectory() as folder:
        first = process(shlex.split(line), folder, PEER_LIMIT).seconds
        more = 2 if first < PEER_LIMIT else 0
        return min([first, *(process(shlex.split(line), folder).seconds for _ in range(more))])


def king(peer_seconds):
    ends = {"first": KING, "other": KING[::-1]}
    runs = {e: solved(c, 9, method="bitboard", all=True, workers=1) for e, c in ends.items()}
    for end, result in runs.items():
        assert result.count == 4
        work = f"King Snake, all 4 foldings, from the {end} end ({result.effort:,} nodes)"
        yield measured(work, 1000 * result.seconds, " ms")
    if peer_seconds:
        ratio = min(peer_seconds) / max(result.seconds for result in runs.values())
        work = "the slower of those, against the fastest peer's first folding"
        yield measured(work, ratio, "×")


def on_one_core_and_two(chain):
    """The best of five counts each, taken in turns so that both meet the same background noise."""
    runs = [solved(chain, 1, count=True, workers=workers) for _ in range(5) for workers in (1, 2)]
    return [min(runs[i::2], key=lambda result: result.seconds) for i in (0, 1)]


def random_chains():
    chains = rows("snake/4x4x4.csv")
    known = [
        (row, solved(row["chain"], count=True, workers=1)) for row in chains if row["foldings"]
    ]
    assert all(result.count == int(row["foldings"]) for row, result in known)
    work = f"counts of {len(known)} random 4x4x4 chains"
    yield measured(f"{work}: median", median(result.seconds for _, result in known), " s")
    fewer = median(int(row["plain_nodes"]) / result.effort for row, result in known)
    yield measured(f"{work}: fewer nodes than a plain search, median", fewer, "×")

    hard = [row for row in chains if not row["foldings"]]
    one, two = zip(*(on_one_core_and_two(row["chain"]) for row in hard), strict=True)
    assert [result.count for result in one] == [result.count for result in two]
    work = f"counts of the {len(hard)} hardest"
    yield measured(f"{work}: worst", max(result.seconds for result in one), " s")
    ratio = sum(result.seconds for result in one) / sum(result.seconds for result in two)
    yield measured(f"{work}: two cores against one", ratio, "×")
    worst = max(solved(row["chain"]).seconds for row in chains)
    yield measured(f"first foldings of all {len(chains)}, `auto`: worst", worst, " s")


def whole_commands(baseline):
    """Taken in turns with the baseline, so that both meet the same background noise."""
    programs = {"": CUBEWORKS} | ({", baseline": [baseline]} if baseline else {})
    for name in ("classic", "dice", "king"):
        runs = [
            [command("solve", name, repeats=1, program=p).seconds for p in programs.values()]
            for _ in range(11)
        ]
        for label, seconds in zip(programs, zip(*runs, strict=True), strict=True):
            yield measured(f"`cubeworks solve {name}`, whole process{label}", median(seconds), " s")


def counts(peers, baseline):
    times = {name: best_time(line) for name, line in peers}
    parts = (king(times.values()), random_chains(), whole_commands(baseline))
    show("Counting", MEASURED, (line for part in parts for line in part))
    if times:
        lines = (
            (name, f"{seconds:.2f} s" if seconds < PEER_LIMIT else f"over {PEER_LIMIT} s")
            for name, seconds in times.items()
        )
        show("Peers", ("solver", "first folding of the King Snake"), lines)


def fresh_chain(box, seed):
    wanderer = Wanderer(Shape.box(*box), False, random.Random(seed))
    for _ in range(5):
        wanderer.shuffle()
    return wanderer.chain()


def listed(box):
    return [row["chain"] for row in rows(f"snake/{box}.csv")]


def snake(chain, box, limit, *options, **settings):
    """The JSON record of one whole process, with its peak memory."""
    arguments = ("snake", chain, "--box", box, "--time-limit", limit, "--json", *options)
    run = command(*arguments, repeats=1, **settings)
    record = json.loads(run.out)
    assert record["status"] in ("solved", "stopped")
    return {**record, "megabytes": run.megabytes}


def against_baseline(chains, limit, baseline):
    """The baseline is spared the chains that it would take many minutes over."""
    ratios = []
    for name, chain in chains:
        ours = snake(chain, "4x4x5", limit, "--count")
        if "count" not in ours:
            yield name, "", f"over {limit} s", "", ""
            continue
        line = name, f"{ours['count']:,}", f"{figure(ours['seconds'])} s"
        if not baseline or ours["seconds"] > BASELINE_UP_TO:
            yield *line, "", ""
            continue
        theirs = snake(chain, "4x4x5", 3600, "--count", program=[baseline])
        assert (theirs["count"], theirs["cells"]) == (ours["count"], ours["cells"])
        ratios.append(theirs["seconds"] / ours["seconds"])
        yield *line, f"{figure(theirs['seconds'])} s", f"{figure(ratios[-1])}×"
    if ratios:
        yield "geometric mean", "", "", "", f"{figure(geometric_mean(ratios))}×"


def is_quick(chain):
    return 1e6 < rough_size(SnakePuzzle(chain, Shape.box(4, 4, 5)), 0) < 6e6


def eighty(baseline, fresh):
    header = ("chain", "foldings", "time", "baseline", "ratio")
    cases = [(f"row {number}", chain) for number, chain in enumerate(listed("4x4x5"), 1)]
    show("Counts of the 4x4x5", header, against_baseline(cases, 120, baseline))
    chains = ((f"seed {seed}", fresh_chain((4, 4, 5), seed)) for seed in count(5))
    drawn = islice((named for named in chains if is_quick(named[1])), fresh // 8)
    show("Counts of newly drawn 4x4x5 chains", header, against_baseline(drawn, 3, baseline))


def first_foldings(name, chains, box, limit, missed):
    snake(chains[0], box, 0.1)  # compiles the kernels for this width
    records = [snake(chain, box, limit) for chain in chains]
    missed += [number for number, record in enumerate(records, 1) if "cells" not in record]
    seconds = [record["seconds"] for record in records if "cells" in record]
    return (
        name,
        f"{mean(chain.count('S') for chain in chains):.1f}",
        f"{limit} s",
        f"{len(seconds)} of {len(chains)}",
        *(f"{figure(pick(seconds))} s" if seconds else "" for pick in (median, max)),
        f"{max(record['megabytes'] for record in records):.0f} MB",
    )


def big_boxes(fresh):
    def lines():
        fives, missed = listed("5x5x5"), []
        yield first_foldings("`5x5x5.csv`", fives, "5x5x5", 30, missed)
        if drawn := [fresh_chain((5, 5, 5), seed) for seed in range(fresh)]:
            yield first_foldings("newly drawn 5x5x5", drawn, "5x5x5", 30, [])
        yield first_foldings("`6x6x6.csv`", listed("6x6x6"), "6x6x6", 60, [])
        for row in missed:
            yield first_foldings(f"`5x5x5.csv`, row {row}", [fives[row - 1]], "5x5x5", 600, [])

    header = ("chains", "straights", "limit", "folded", "median", "slowest", "peak memory")
    show("Big boxes", header, lines())
