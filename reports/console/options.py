"""The options of each command, as click reads them and `--help` shows them."""

import re
from collections.abc import Callable, Collection, Mapping
from copy import copy
from dataclasses import fields, replace
from difflib import get_close_matches
from itertools import islice
from os.path import isfile
from pathlib import Path
from typing import Any

import click

from cubeworks.models import saving
from cubeworks.models.errors import InputError
from cubeworks.models.inputs.files import FORMATS
from cubeworks.models.inputs.snake.notations import NOTATIONS
from cubeworks.models.options import Options, as_params
from cubeworks.reports.outputs import Outputs

Parameters = list[click.Parameter]


def _option(usage: str, help: str, kind: Callable[[str], Any] = str, **more: Any) -> click.Option:
    """From its usage: `--json` is a flag, and `--seed N` takes a value of this kind."""
    name, _, value = usage.partition(" ")
    if not value:
        return click.Option([name], help=help, is_flag=True)
    return click.Option([name], help=help, type=kind, metavar=value, show_default=True, **more)


def _output(name: str) -> Path:
    try:
        return saving.named(name)
    except InputError as error:
        raise click.BadParameter(str(error)) from None


_PUZZLES = click.Argument(["puzzles"], nargs=-1, metavar="PUZZLE...")
_TIME_LIMIT = _option("--time-limit SECONDS", "Not counting compiling.", float)
_SEED = _option("--seed N", "The same seed gives the same answer.", int, default=0)
_COUNT = _option("--count", "Count the foldings, or the best routes.")
_WORKERS = _option("--workers N", "Solver threads.", int)
_PARAM = _option("--param NAME=VALUE", "Any CP-SAT parameter. Repeat it for more.", multiple=True)
_JSON = _option("--json", "Print JSON, one object to a line.")
_EXCEL = _option("--excel", "Write CSV for a double click in Excel.")
_LOOP = _option("--loop", "The last cubelet is joined to the first.")
_BATCH = [
    _option("--jobs N", "Work in this many processes.", int, default=1),
    _option("--scheduler ADDRESS", "Work on this Dask cluster."),
    _option("--resume", "Do only what FILE.partial lacks."),
]
_SOLVING = [
    _option("--method NAME", "One that `cubeworks list` shows, or a model file.", default="auto"),
    _TIME_LIMIT,
    _SEED,
    _option("--all", "Every folding, or every best route."),
    _option("--limit N", "With --all: stop after this many.", int),
    _COUNT,
    _option("--raw", "backtrack: foldings with symmetric twins."),
    _option("--trace", "backtrack: print the search tree."),
    _option("--twists", "Snakes: an order that never jams."),
    _option("--folded MOVES", "Snakes: the moves made so far."),
    _option("--explain", "Snakes: say why the chain can't be folded."),
    _WORKERS,
    _option("--sieve", "Snakes: let the model choose among the puzzle's own foldings."),
    _option("--relaxed", "Report a model's solutions even if they break the puzzle's rules."),
    _PARAM,
    _option("--log", "Show CP-SAT's log on standard error."),
    _option("--export FILE", "Write the model, as a text proto or GraphML.", _output),
    _JSON,
    _option("--csv FILE", "Write the solutions as CSV.", _output),
    _option("--summary FILE", "Write a CSV row for each puzzle.", _output),
    _EXCEL,
    _option("--html FILE", "Write the interactive page.", _output),
    _option("--plot FILE", "Write a picture, as .png or .svg.", _output),
]

SCRIPT: Parameters = [_PUZZLES, *_SOLVING]
SOLVE: Parameters = [
    *SCRIPT,
    _option("--format NAME", f"Of the input: {', '.join(FORMATS)}.", default="auto"),
    *_BATCH,
]
SNAKE: Parameters = [
    click.Argument(["chain"], nargs=-1),
    _option("--box SIDES", "Such as 4x4x4. Default: the cube that fits."),
    _LOOP,
    _option("--spare", "The chain may leave cells of the box empty."),
    _option("--notation NAME", f"{', '.join(NOTATIONS)}, or a reading such as turns-from-0."),
    *_SOLVING,
]
ROLL: Parameters = [
    _option(
        "--die FACES",
        "The front, back, bottom, top, left and right faces, or top=1,front=2.",
    ),
    _option("--start CELL", "Such as 2,2 or c3. Default: the map's S."),
    _option("--goal CELL", "Such as -31,4. Default: the map's G."),
    _option("--board SIDES", "Such as 8x8. Default: the plane."),
    _option("--map MAP", "A file, or the rows as in S.#/..G."),
    _option("--rule NAME=VALUE", "Such as never_top=6. Repeat it for more.", multiple=True),
    *_SOLVING,
]
CHECK: Parameters = [
    click.Argument(["puzzle"]),
    click.Argument(["answer"], nargs=-1, required=True),
    _option("--method FILE", "A model file whose check_answer is to judge it.", default="auto"),
    _TIME_LIMIT,
    _JSON,
]
COMPARE: Parameters = [
    _PUZZLES,
    _option("--methods A,B", "Names, or model files. Default: all that fit."),
    _option("--repeats N", "Runs behind each median.", int, default=3),
    _COUNT,
    _option("--time-limit SECONDS", "For each run. Default: 60; 5 with --scaling.", float),
    _SEED,
    _option("--seeds N", "Run each with this many seeds, from --seed on.", int, default=1),
    _WORKERS,
    _PARAM,
    _option("--csv FILE", "Write a CSV row for each puzzle and method.", _output),
    _option("--summary FILE", "Write a CSV row for each method.", _output),
    _EXCEL,
    _option("--html FILE", "Write the tables with charts.", _output),
    _option("--resume", "Do only the runs not made yet."),
    _option("--scaling", "Use puzzles of growing size."),
    _option("--out FOLDER", "Write a Markdown page and its charts here.", Path),
]
NEW: Parameters = [click.Argument(["name"]), click.Argument(["file"], required=False, type=_output)]
CENSUS: Parameters = [
    click.Argument(["box"]),
    _LOOP,
    _option("--csv FILE", "Write a row for each chain.", _output),
    _EXCEL,
    *_BATCH,
]
DESIGN: Parameters = [
    click.Argument(["box"]),
    _option("--foldings N", "Exactly this many; 1 is unique, and 0 can't be folded.", int),
    _option("--straights N", "Exactly this many straight joints.", int),
    _LOOP,
    _option("--chains N", "How many to make.", int, default=1),
    _option("--hardest", "Climb until the time limit."),
    _option("--time-limit SECONDS", "For all of them.", float, default=60),
    _SEED,
    _option("--out FOLDER", "For the puzzle files.", Path, default="designs"),
]


def hiding(parameters: Parameters, names: Collection[str]) -> Parameters:
    """The same, but with these left out of the help, as they mean nothing to the command."""
    shown = list(map(copy, parameters))
    for parameter in shown:
        if isinstance(parameter, click.Option) and parameter.name in names:
            parameter.hidden = True
    return shown


def solving(given: Mapping[str, Any]) -> tuple[Options, Outputs]:
    """From the values of a command's options."""

    def part(record: Any) -> Any:
        return record(**{f.name: given[f.name] for f in fields(record) if f.name in given})

    options = replace(part(Options), params=as_params(given.get("param")))
    return options, part(Outputs)


def listed(methods: str) -> list[str]:
    """Parted by commas or spaces, though the path of a model file may have spaces of its own."""
    parts = [part.strip() for part in methods.split(",")]
    return [name for part in parts for name in ([part] if isfile(part) else part.split())]  # noqa: PTH113


class Command(click.Command):
    """Its arguments may start with a dash, as a chain of dashes or a negative cell does."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        declared = [p for p in self.get_params(ctx) if isinstance(p, click.Option)]
        known = {name: option for option in declared for name in option.opts}
        options, arguments, words = list[str](), list[str](), iter(args)
        for word in words:
            if word == "--":
                arguments += words
            elif word in known and not known[word].is_flag:
                options += [word, *islice(words, 1)]
                if options[-1] is word:
                    return super().parse_args(ctx, options)  # which says that its value is missing
            else:
                (options if _is_option(word, known) else arguments).append(word)
        return super().parse_args(ctx, [*options, "--", *arguments])


def _is_option(word: str, known: Collection[str]) -> bool:
    """Perhaps a mistyped one, for click to refuse. A chain is long, and repeats a few symbols."""
    if not (found := re.fullmatch(r"(--?[a-z][\w-]*)(=.*)?", word.lower(), re.DOTALL)):
        return False
    letters = set(filter(str.isalpha, found[1]))
    return len(word) < 6 or len(letters) > 3 or bool(get_close_matches(found[1], known, cutoff=0.8))
