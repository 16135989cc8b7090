"""`bitboard` and `beam` against their goals."""

import json
import random
import shlex
import tempfile
from statistics import mean, median

import cubeworks
from benchmarks.measuring import GOALS, against, command, figure, process, show
from cubeworks.models.snake.design.wander import Wanderer
from cubeworks.models.snake.shape import Shape
from support.cases import rows
from support.snakes import KING

PEER_LIMIT = 20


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
        yield against(work, 1000 * result.seconds, 80, " ms")
    if peer_seconds:
        ratio = min(peer_seconds) / max(result.seconds for result in runs.values())
        work = "the slower of those, against the fastest peer's first folding"
        yield against(work, ratio, 5, "×", at_least=True)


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
    yield against(f"{work}: median", median(result.seconds for _, result in known), 0.25, " s")
    fewer = median(int(row["plain_nodes"]) / result.effort for row, result in known)
    yield against(f"{work}: fewer nodes than a plain search, median", fewer, 15, "×", at_least=True)

    hard = [row for row in chains if not row["foldings"]]
    one, two = zip(*(on_one_core_and_two(row["chain"]) for row in hard), strict=True)
    assert [result.count for result in one] == [result.count for result in two]
    work = f"counts of the {len(hard)} hardest"
    yield against(f"{work}: worst", max(result.seconds for result in one), 60, " s")
    ratio = sum(result.seconds for result in one) / sum(result.seconds for result in two)
    yield against(f"{work}: two cores against one", ratio, 1.7, "×", at_least=True)
    worst = max(solved(row["chain"]).seconds for row in chains)
    yield against(f"first foldings of all {len(chains)}, `auto`: worst", worst, 1, " s")


def whole_commands():
    for name in ("classic", "dice", "king"):
        seconds = command("solve", name, repeats=7).seconds
        yield against(f"`cubeworks solve {name}`, whole process", seconds, 1, " s")


def counts(peers):
    times = {name: best_time(line) for name, line in peers}
    parts = (king(times.values()), random_chains(), whole_commands())
    show("Counting", GOALS, (line for part in parts for line in part))
    if times:
        lines = (
            (name, f"{seconds:.2f} s" if seconds < PEER_LIMIT else f"over {PEER_LIMIT} s")
            for name, seconds in times.items()
        )
        show("Peers", ("solver", "first folding of the King Snake"), lines)


def fresh_chain(side, seed):
    wanderer = Wanderer(Shape.box(side, side, side), False, random.Random(seed))
    for _ in range(5):
        wanderer.shuffle()
    return wanderer.chain()


def first_foldings(name, chains, limit):
    runs = [command("snake", c, "--time-limit", limit, "--json", repeats=1) for c in chains]
    records = [json.loads(run.out) for run in runs]
    assert {record["status"] for record in records} <= {"solved", "stopped"}
    seconds = [record["seconds"] for record in records if record["status"] == "solved"]
    return (
        name,
        f"{mean(chain.count('S') for chain in chains):.1f}",
        f"{limit} s",
        f"{len(seconds)} of {len(chains)}",
        *(f"{figure(pick(seconds))} s" if seconds else "" for pick in (median, max)),
        f"{max(run.megabytes for run in runs):.0f} MB",
    )


def big_boxes(fresh):
    def listed(side):
        return [row["chain"] for row in rows(f"snake/{side}x{side}x{side}.csv")]

    sets = [
        ("`5x5x5.csv`", listed(5), 30),
        ("newly drawn 5x5x5", [fresh_chain(5, seed) for seed in range(fresh)], 30),
        ("`6x6x6.csv`", listed(6), 60),
    ]
    for _, chains, _ in (sets[0], sets[2]):  # compiles the kernels for each width
        command("snake", chains[0], "--time-limit", 0.1, repeats=1)
    header = ("chains", "straights", "limit", "folded", "median", "slowest", "peak memory")
    show("Big boxes", header, (first_foldings(*each) for each in sets if each[1]))
