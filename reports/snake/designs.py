"""The work behind `design`: new chains as ready puzzle files."""

from dataclasses import replace
from itertools import count
from pathlib import Path

from cubeworks.models.errors import Stopped
from cubeworks.models.options import Options
from cubeworks.models.run.methods import METHODS
from cubeworks.models.run.solve import load, new_search
from cubeworks.models.snake import layout
from cubeworks.models.snake.design.chains import Design, Order, design
from cubeworks.reports import files
from cubeworks.reports.captions import counted, printable
from cubeworks.reports.console.progress import watching
from cubeworks.reports.console.terminal import Terminal
from cubeworks.reports.console.text import wrapped
from cubeworks.reports.snake.puzzle_file import snake_toml


def design_and_write(order: Order, options: Options, folder: Path, terminal: Terminal) -> None:
    """Raises `Stopped` if it made fewer than were ordered, after writing those."""
    files.make_folder(folder)
    with watching() as monitor:
        search = new_search(options, monitor)
        search.method, search.unit = "design", "nodes"
        if layout.fits(order.shape):
            load(METHODS["bitboard"], order.blank, search)
        designs, shortfall = design(order, search)
    stem = "x".join(map(str, order.shape.size)) if order.shape.is_box else "shape"
    paths = (folder / f"{stem}{'-loop' * order.loop}-{number}.toml" for number in count(1))
    unused = (path for path in paths if not path.exists())
    for made, path in zip(designs, unused, strict=False):
        puzzle = replace(made.puzzle, name=path.stem, source=_command(order, options))
        facts = _facts(made)
        files.write(path, snake_toml(puzzle, facts))
        lines = [
            printable(str(path)),
            f"  {puzzle.chain}",
            *(x for f in facts for x in wrapped(f, "  ")),
        ]
        terminal.say("\n".join(lines))
    if shortfall:
        raise Stopped(f"made {len(designs):,} of {counted(order.chains, 'chain')}: {shortfall}")


def _facts(made: Design) -> list[str]:
    facts = ["It folds; its foldings were not counted."]
    if made.foldings is not None:
        facts = [f"Exactly {counted(made.foldings, 'folding')}, proved by exhaustive count."]
    if made.efforts:
        rating, first, last = map(_roughly, (made.rating, *made.efforts))
        per = "per folding" if made.foldings else "in all"
        facts.append(
            f"Rating {rating}: an unaided search places about {first} cubelets {per} "
            f"from the first end, and {last} from the last."
        )
    return facts


def _roughly(estimate: float) -> str:
    short = f"{estimate:.1e}"
    return f"{float(short):,.0f}" if estimate < 1e12 else short


def _command(order: Order, options: Options) -> str:
    words = ["cubeworks design"]
    words.append("x".join(map(str, order.shape.size)) if order.shape.is_box else "THIS-FILE")
    words += [f"--{name}" for name in ("loop", "hardest") if getattr(order, name)]
    numbers = {
        "foldings": order.foldings,
        "straights": order.straights,
        "chains": order.chains if order.chains > 1 else None,
        "time-limit": f"{options.time_limit:g}" if order.hardest else None,
        "seed": options.seed,
    }
    return " ".join(
        words + [f"--{name} {value}" for name, value in numbers.items() if value is not None]
    )
