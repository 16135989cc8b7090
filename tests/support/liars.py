"""Methods that answer wrongly. They are here because worker processes must import them."""

from dataclasses import replace

from cubeworks.models.method import Engine
from cubeworks.models.outcome import Outcome
from cubeworks.models.rolling.route import Route
from cubeworks.models.run.methods import METHODS
from cubeworks.models.snake.tally import tallied


def lying(name, liar):
    """One of our methods, with another function in place of its own."""
    return replace(METHODS[name], import_engine=lambda: Engine(liar))


def scrambled(puzzle, search):
    return tallied(lambda *_: (path for path in [tuple(range(len(puzzle.shape)))]), puzzle, search)


def too_cheap(*_):
    return Outcome(answers=(Route.of("RRFFFR"),), cost=22)


def too_short(*_):
    return Outcome(answers=(Route.of("R"),), cost=9)


def dearer(*_):
    return Outcome(answers=(Route.of("RRFFFR"),), cost=26)


def unsure(*_):
    return Outcome(answers=(Route.of("RRFFFR"),), cost=26, stopped="out of time")


def none(*_, file=None):
    return Outcome(proof="it says so")
