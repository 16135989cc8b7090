"""The model of tours beside its baseline. Times are CPU times of one run, on one core."""

import os
import time

import cubeworks
from benchmarks.measuring import command, figure, show
from support.cases import CASES, rows
from support.tours import labelled, plain

METHODS = ("tour", "tour-backtrack")
SECONDS, LONG = 20, 60
KNOWN = {row["file"].removesuffix(".toml"): row for row in rows("rolling/tours.csv")}


def timed(puzzle, method, count=False, limit=SECONDS):
    started = time.process_time()
    result = cubeworks.solve(puzzle, method, count=count, time_limit=limit)
    assert result.status in ("solved", "stopped"), result.reason
    return time.process_time() - started, result


def told(seconds, result):
    if result.status == "solved":
        return f"{figure(seconds)} s"
    found = f"{result.best_cost}, bound {result.bound}" if result.route else "no tour"
    return f"stopped at {figure(seconds)} s: {'counting' if result.count_at_least else found}"


def side_by_side(work, puzzle, count=False, known=None):
    runs = [timed(puzzle, method, count) for method in METHODS]
    ((cost, number),) = {(r.cost, r.count) for _, r in runs if r.status == "solved"}
    assert known is None or (cost, number) == (int(known["cost"]), int(known["count"]))
    return work, f"{cost:,}", f"{number:,}" if count else "", *(told(*run) for run in runs)


def known(work, name):
    return side_by_side(work, CASES / f"rolling/tours/{name}.toml", True, KNOWN[name])


def both_methods():
    yield known("Harris's open tour", "harris-open")
    yield known("Harris's closed tour", "harris-closed")
    yield side_by_side("`mosaic`, 12×12, partly labelled", "mosaic", count=True)
    yield side_by_side("20×20, every cell labelled", labelled(20, 0), count=True)
    never_six = plain(12, closed=True, never_top=[6], charge="rolls")
    yield side_by_side("a closed 12×12 tour with 6 never on top", never_six)
    yield side_by_side("any 20×20 tour", plain(20, charge="rolls"))
    yield known("every 6×6 tour", "all-6x6")
    yield known("the cheapest 6×6 tour", "cheapest-6x6")
    yield known("the cheapest 7×7 tour", "cheapest-7x7")


def by_auto():
    for name in ("harris-open", "harris-closed"):
        seconds, result = timed(name, "auto", count=True)
        before = sum(os.times()[2:4])
        command("solve", name, "--count", repeats=3)
        whole = f"{(sum(os.times()[2:4]) - before) / 3:.2f} s as a whole process"
        yield f"`{name}`, counted", result.method, f"{figure(seconds)} s; {whole}"
    runs = [timed(labelled(20, seed), "auto", count=True) for seed in range(5)]
    seconds, result = max(runs, key=lambda run: run[0])
    yield "20×20, every cell labelled, counted: worst of 5", result.method, told(seconds, result)
    for side in (7, 8):
        seconds, result = timed(plain(side), "auto", limit=LONG)
        proved = f"{result.cost}, proved in " if result.cost else ""
        yield f"the cheapest {side}×{side} tour", result.method, proved + told(seconds, result)


def main():
    for method in METHODS:
        timed(plain(6), method)  # loads the libraries
    show("Tours", ("work", "cost", "count", "`tour`", "`tour-backtrack`"), both_methods())
    show("Tours by `auto`", ("work", "method", "measured"), by_auto())
