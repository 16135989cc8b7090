"""New chains as ready puzzle files."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from cubeworks.models import saving
from cubeworks.models.options import Options
from cubeworks.models.snake.design.chains import Design, Order
from cubeworks.reports.captions import counted, printable, wrapped
from cubeworks.reports.snake.puzzle_file import snake_toml


def write_designs(
    designs: list[Design], order: Order, options: Options, folder: Path
) -> Iterator[str]:
    """Writes each to a new file, and describes it."""
    paths = (folder / f"{order.stem}-{number}.toml" for number in count(1))
    unused = (path for path in paths if not path.exists())
    for made, path in zip(designs, unused, strict=False):
        puzzle = replace(made.puzzle, name=path.stem, source=_command(order, options))
        facts = _facts(made)
        saving.write(path, snake_toml(puzzle, facts))
        lines = [
            printable(str(path)),
            f"  {puzzle.chain}",
            *(x for f in facts for x in wrapped(f, "  ")),
        ]
        yield "\n".join(lines)


def _facts(made: Design) -> list[str]:
    if made.foldings == 0:
        return ["It can't be folded, and it takes an exhaustive search to prove that."]
    facts = ["It folds; its foldings were not counted."]
    if made.foldings is not None:
        facts = [f"Exactly {counted(made.foldings, 'folding')}, proved by exhaustive count."]
    if made.twists is None:
        facts.append("Whether a real toy can be twisted into shape was not worked out.")
    else:
        facts.append(f"A real toy can be folded in {counted(made.twists, 'twist')}.")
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
