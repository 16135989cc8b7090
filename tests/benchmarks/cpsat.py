"""The CP-SAT models; what each strengthening is worth, and two that the model does without."""

import time
from itertools import chain
from statistics import geometric_mean, median

import cubeworks
from benchmarks.measuring import figure, show
from cubeworks.models.snake.cpsat.strengthenings import STRENGTHENINGS
from cubeworks.models.snake.puzzle import STRAIGHT
from cubeworks.models.snake.shape import colour
from support.cases import ROOT, rows
from support.snakes import KING

LIMIT = 20


def add_domains(model):
    """Colours alternate, and a straight joint needs a line through its cell."""
    shape = model.puzzle.shape
    first_is_odd = model.cp.new_bool_var("the first cubelet's colour")
    for cubelet, (at, joint) in enumerate(zip(model.at, model.puzzle.joints, strict=True)):
        for cell, steps in zip(shape.cells, shape.steps, strict=True):
            odd = (colour(cell) + cubelet) % 2
            model.cp.add_implication(at[cell], first_is_odd if odd else ~first_is_odd)
            if joint == STRAIGHT and all(None in steps[d : d + 2] for d in (0, 2, 4)):
                model.cp.add(at[cell] == 0)


def add_circuit(model):
    """The cord is one tour of the cells, closed through a node outside the shape."""
    index, outside = model.puzzle.shape.index, len(model.at)
    used = {pair: model.cp.new_bool_var(f"arc {pair}") for pair in model.joined}
    for (a, b), joined in model.joined.items():
        model.cp.add(used[a, b] + used[b, a] == joined)
    arcs = [(index[a], index[b], arc) for (a, b), arc in used.items()]
    arcs += [(outside, index[cell], at) for cell, at in model.at[0].items()]
    arcs += [(index[cell], outside, at) for cell, at in model.at[-1].items()]
    model.cp.add_circuit(arcs)


def without(*names):
    return {"strengthenings": set(STRENGTHENINGS) - set(names)}


VARIANTS = {
    "the model as it is": {},
    "without `straights`": without("straights"),
    "without `degrees` and `straights`": without("degrees", "straights"),
    "without `strategy`": without("strategy"),
    "without symmetry breaking": {"symmetry_breaking": False},
    "the rules and symmetry breaking alone": without(*STRENGTHENINGS),
    "with domains cut by colour and by runs": {"extra": add_domains},
    "with a redundant circuit": {"extra": add_circuit},
}


def seconds(joints, extra=None, **settings):
    model = cubeworks.build_model({"chain": joints}, **{"symmetry_breaking": True, **settings})
    if extra:
        extra(model)
    result = cubeworks.solve(model, time_limit=LIMIT, workers=2)
    assert result.status in ("solved", "stopped")
    return min(result.seconds, LIMIT)


def variants():
    others = [row["chain"] for row in rows("snake/4x4x4.csv")[:14:2]]
    for name, settings in VARIANTS.items():
        times = [seconds(joints, **settings) for joints in (KING, KING[::-1], *others)]
        kings = (f"{figure(t)} s" if t < LIMIT else f"over {LIMIT} s" for t in times[:2])
        yield name, *kings, f"{figure(geometric_mean(times))} s", str(times.count(LIMIT))


def king():
    for workers, words in ((2, "two workers"), (None, "one worker, the default")):
        results = [cubeworks.solve("king", "cpsat", seed=s, workers=workers) for s in range(5)]
        assert all(result.status == "solved" for result in results)
        work = f"King Snake, first folding, {words}: median of 5 seeds"
        yield work, f"{figure(median(result.seconds for result in results))} s"
    for workers, words in ((2, "two workers"), (1, "one worker")):
        result = cubeworks.solve("king", "cpsat", count=True, workers=workers)
        assert result.count == 4
        yield f"King Snake, all 4 foldings, {words}", f"{figure(result.seconds)} s"
    started = time.perf_counter()
    assert cubeworks.solve("all-turns", explain=True).conflict_minimal
    yield "`--explain` on `all-turns`", f"{figure(time.perf_counter() - started)} s"


def formulations():
    cases = rows("snake/families.csv")
    for method in ("cpsat", "cpsat-integers", "cpsat-segments", "cpsat-circuit"):
        counted = 0
        for case in cases:
            path = ROOT / "tests/cases/snake/families" / case["file"]
            result = cubeworks.solve(path, method, count=True, time_limit=2)
            assert result.count == int(case["foldings"]) or result.status == "stopped"
            counted += result.count is not None
        yield f"`{method}`, counts of `families.csv` within 2 s", f"{counted} of {len(cases)}"


def main():
    show("CP-SAT", ("work", "measured"), chain(king(), formulations()))


def strengthenings():
    header = ("model", "King Snake", "from its other end", "mean of 9 chains", "out of time")
    show("Strengthenings", header, variants())
