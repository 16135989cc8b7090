"""The snake's CP-SAT model, as it is and with a modeller's rule or objective, and `compare`."""

import time
from statistics import median

import cubeworks
from benchmarks.measuring import MEASURED, figure, measured, show
from benchmarks.snakes import listed
from support.cases import rows


def on_the_floor(puzzle):
    model = cubeworks.build_model(puzzle)
    middle = model.at[len(model.at) // 2]
    model.cp.add_exactly_one(there for (_, _, z), there in middle.items() if z == 0)
    return model


def rising(puzzle):
    model = cubeworks.build_model(puzzle)
    model.cp.maximize(sum(k * z * at[x, y, z] for k, at in enumerate(model.at) for x, y, z in at))
    return model


def seconds(puzzle, method, repeats=3, **options):
    results = [cubeworks.solve(puzzle, method, **options) for _ in range(repeats)]
    assert all(result.status == "solved" for result in results)
    return median(result.seconds for result in results)


def king():
    yield measured("King Snake, first folding", seconds("king", "cpsat"), " s")
    seeds = sorted(seconds("king", "cpsat", 1, seed=seed) for seed in range(1, 6))
    yield "the same with seeds 1 to 5", f"{figure(seeds[0])} to {figure(seeds[-1])} s"
    yield measured("all 4 foldings, on two threads", seconds("king", "cpsat", count=True), " s")
    yield measured("with its middle cubelet on the floor", seconds("king", on_the_floor), " s")
    yield measured("that rule, under `--sieve`", seconds("king", on_the_floor, sieve=True), " s")
    yield measured("an objective, under `--sieve`", seconds("king", rising, sieve=True), " s")


def sieved():
    counted = [row["chain"] for row in rows("snake/4x4x4.csv") if row["foldings"]]
    worst = max(seconds({"chain": chain}, rising, 1, sieve=True) for chain in counted)
    yield measured(
        f"that objective on {len(counted)} 4x4x4 chains, under `--sieve`: worst", worst, " s"
    )
    fives = [{"chain": chain} for chain in listed("5x5x5")[:10]]
    results = [cubeworks.solve(one, on_the_floor, sieve=True, time_limit=30) for one in fives]
    times = [result.seconds for result in results if result.status == "solved"]
    work = f"that rule on {len(fives)} 5x5x5 chains, under `--sieve`, within 30 s"
    yield work, f"{len(times)} folded, typically in {figure(median(times))} s"


def spare_cells():
    known = rows("snake/spare.csv")
    for method in ("cpsat", "cpsat-integers", "cpsat-segments", "cpsat-circuit", "backtrack"):
        total = 0
        for row in known:
            puzzle = {"chain": row["chain"], "box": row["box"], "spare": True}
            result = cubeworks.solve(puzzle, method, count=True)
            for key in ("placements", "count", "distinct"):
                assert getattr(result, key) == int(row[key]), (method, row)
            total += result.seconds
        yield measured(f"counting {len(known)} chains with spare cells, by `{method}`", total, " s")


def waiting():
    """By the clock, beyond the solving and the loading that a single run needs too."""

    def unsolving(runs):
        started = time.perf_counter()
        table = cubeworks.compare(["classic"] * runs, ["cpsat"], repeats=1)
        return time.perf_counter() - started - table["seconds"].sum()

    added = median((unsolving(25) - unsolving(1)) / 24 for _ in range(3))
    yield measured("what each further run of CP-SAT adds to `compare`", added, " s")


def main():
    cubeworks.solve("king", "cpsat", sieve=True)  # loads the libraries
    show(
        "The snake's model",
        MEASURED,
        (line for part in (king, sieved, spare_cells, waiting) for line in part()),
    )
