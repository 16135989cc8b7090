"""A method: a row of a family's table, which says what it takes and how to import its solver."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from cubeworks.models.model_file import ModelFile
from cubeworks.models.options import Options
from cubeworks.models.outcome import Outcome
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.search import Search

Solver = Callable[[Any, Search], Outcome[Any]]


class Engine(NamedTuple):
    """What a method runs, once it has been imported."""

    solve: Callable[..., Outcome[Any]]
    """A function of the puzzle and the search. One that runs a model also takes the `file`."""
    script: ModelFile | None = None
    """Our own model, if it runs one."""
    warm_up: Callable[[Any], None] | None = None
    """Compiles its kernels for a puzzle."""
    variant: Callable[[Any], object] = lambda puzzle: None
    """Puzzles of one variant share their compiled kernels."""


_engines: dict[Callable[[], Engine], Engine] = {}
_compiled: set[tuple[object, object]] = set()


@dataclass(frozen=True, kw_only=True)
class Method:
    name: str
    kind: str
    import_engine: Callable[[], Engine]
    """Called on first use, as solver libraries are slow to import."""
    unit: str
    """What its effort counts."""
    summary: str = ""
    takes: frozenset[str] | None = frozenset()
    """The features that it obeys, or `None` if that is for its own checker to say. A feature not
    listed is refused, never ignored."""
    capacity: Callable[[Any], str | None] = lambda _: None
    """Why it couldn't hold a puzzle, if it couldn't. This imports no solver."""
    exhaustive: bool = True
    """Whether it may be asked for more than one answer."""
    exact: bool = True
    options: frozenset[str] = frozenset()
    """Those of `Options.of_a_model` that it obeys, and `seed` if a seed varies its search."""
    named_only: bool = False
    """Whether `auto` and `compare` leave it out unless it is asked for."""
    builder: str | None = None
    """The function of a model file that it calls. Our searches have none."""
    script: Path | None = None
    """Of our own model."""
    file: ModelFile | None = None
    """A modeller's, which it runs in place of our script."""

    @property
    def ours(self) -> bool:
        """If so, it answers for the puzzle as we state it, and a wrong answer is our fault."""
        return self.file is None

    @property
    def is_model(self) -> bool:
        """Whether it runs a model file, be that ours or a modeller's."""
        return self.builder is not None

    @property
    def model_file(self) -> ModelFile | None:
        """The file that it runs. If that is ours, this imports it."""
        return self.file or (self.import_engine().script if self.is_model else None)

    @property
    def checker(self) -> ModelFile | None:
        """Its file, if that has a checker of its own."""
        return self.file if self.file and self.file.check_answer else None

    def ignores(self, options: Options) -> str | None:
        """Why it can't obey the options, if it can't."""
        lacking = [f"--{name}" for name in options.of_a_model if name not in self.options]
        return f"it has no use for {' or '.join(lacking)}" if lacking else None

    def refusal(self, puzzle: Puzzle, exhaustive: bool = False) -> str | None:
        """Why it can't take the puzzle, if it can't."""
        if self.kind != puzzle.kind:
            return f"it is for {self.kind} cubes"
        if self.ours and puzzle.missing:
            return f"the key '{puzzle.missing}' is missing, which only a model file can do without"
        takes = puzzle.features if self.takes is None else self.takes
        lacking = [words for feature, words in puzzle.features.items() if feature not in takes]
        if exhaustive and not self.exhaustive:
            lacking.append("counting or listing all the answers")
        if lacking:
            return f"it doesn't handle {' or '.join(lacking)}"
        return self.capacity(puzzle)

    def load(self, puzzle: Puzzle, search: Search) -> Solver:
        """The method's function, imported and compiled with the clock stopped."""
        if self.import_engine not in _engines:
            _engines[self.import_engine] = search.prepare(self.import_engine)
        engine = _engines[self.import_engine]
        kernels = (engine.warm_up, engine.variant(puzzle))
        if engine.warm_up and kernels not in _compiled:
            search.prepare(partial(engine.warm_up, puzzle))
            _compiled.add(kernels)
        if self.is_model:
            return partial(engine.solve, file=self.file or engine.script)
        return engine.solve
