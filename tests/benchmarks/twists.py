"""Planning twists, in CPU time on one core. `plan` puts every plan through its checker."""

import json
import random
import time
from statistics import median
from typing import NamedTuple

from benchmarks.measuring import figure, show
from cubeworks.models.errors import Stopped
from cubeworks.models.search import Monitor, Search
from cubeworks.models.snake.design.wander import Wanderer
from cubeworks.models.snake.shape import Shape
from cubeworks.models.snake.twists.linkage import Linkage
from cubeworks.models.snake.twists.opening import Locked
from cubeworks.models.snake.twists.plan import plan
from support.cases import rows

SECONDS = 10
HEADER = ("foldings", "planned", "locked", "undecided", "spare twists, mean and most")
HEADER += ("median", "slowest decided")


class Trial(NamedTuple):
    verdict: str
    seconds: float
    spare: float = 0
    """As a share of the twists needed if nothing were in the way."""


def trial(cells):
    started = time.process_time()

    def watch(_):
        if time.process_time() - started > SECONDS:
            raise Stopped

    least = sum(min(angle, 4 - angle) for angle in Linkage.of(cells)[1])
    search = Search(monitor=Monitor(on_progress=watch))
    try:
        if (twists := plan(cells, search, rounds=10**6)) is None:
            raise Stopped
    except (Locked, Stopped) as end:
        verdict = "locked" if isinstance(end, Locked) else "undecided"
        return Trial(verdict, time.process_time() - started)
    return Trial("planned", time.process_time() - started, len(twists) / least - 1)


def drawn(side, number):
    wanderer = Wanderer(box := Shape.box(side, side, side), False, random.Random(side))
    for _ in range(number):
        wanderer.shuffle()
        yield tuple(box.cells[cell] for cell in wanderer.path)


def line(title, foldings):
    trials = list(map(trial, foldings))
    spares = [one.spare for one in trials if one.verdict == "planned"]
    slowest = max(one.seconds for one in trials if one.verdict != "undecided")
    return (
        f"{len(trials)} {title}",
        *(str(sum(one.verdict == verdict for one in trials)) for verdict in HEADER[1:4]),
        f"{sum(spares) / len(spares):.1%}, {max(spares):.0%}",
        f"{figure(median(one.seconds for one in trials))} s",
        f"{figure(slowest)} s",
    )


def main():
    cases = [tuple(map(tuple, json.loads(row["cells"]))) for row in rows("snake/twists.csv")]
    sets = {"of `twists.csv`": cases}
    for side, number in ((3, 200), (4, 200), (5, 40)):
        sets[f"random {side}x{side}x{side}"] = drawn(side, number)
    show("Twists", HEADER, (line(*one) for one in sets.items()))
