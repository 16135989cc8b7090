"""The model of tours beside its baseline. Times are CPU times of one run."""

import time

import cubeworks
from benchmarks.measuring import figure, show
from support.cases import CASES, rows
from support.tours import plain

METHODS = ("tour", "tour-backtrack")
SECONDS = 20
KNOWN = {row["file"].removesuffix(".toml"): row for row in rows("rolling/tours.csv")}


def timed(puzzle, method, count=False, limit=SECONDS):
    started = time.process_time()
    result = cubeworks.solve(puzzle, method, count=count, time_limit=limit)
    assert result.status in ("solved", "stopped"), result.reason
    return time.process_time() - started, result


def describe_run(seconds, result):
    if result.status == "solved":
        return f"{figure(seconds)} s"
    return "not proved" if result.route else "no tour"


def side_by_side(work, puzzle, count=False, known=None):
    runs = [timed(puzzle, method, count) for method in METHODS]
    ((cost, number),) = {(r.cost, r.count) for _, r in runs if r.status == "solved"}
    assert known is None or (cost, number) == (int(known["cost"]), int(known["count"]))
    return work, *(describe_run(*run) for run in runs)


def known(work, name):
    return side_by_side(work, CASES / f"rolling/tours/{name}.toml", True, KNOWN[name])


def both_methods():
    yield known("Harris's closed tour", "harris-closed")
    yield side_by_side("`mosaic`, 12×12, partly labelled", "mosaic", count=True)
    never_six = plain(12, closed=True, never_top=[6], charge="rolls")
    yield side_by_side("a closed 12×12 tour with 6 never on top", never_six)
    yield side_by_side("any 20×20 tour", plain(20, charge="rolls"))
    yield known("every 6×6 tour", "all-6x6")
    yield known("the cheapest 7×7 tour", "cheapest-7x7")


def main():
    for method in METHODS:
        timed(plain(6), method)  # loads the libraries
    show("Tours", ("work", "`tour`", "`tour-backtrack`"), both_methods())
