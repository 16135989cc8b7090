"""The example `protein`. The benchmark has the longer of the published sequences."""

import csv
import random
from itertools import combinations, product
from math import dist, prod
from pathlib import Path

import pytest

import cubeworks
from support.cases import ROOT, rows

PROTEIN = ROOT / "models/examples/protein.py"
SHORT = [row for row in rows("snake/proteins.csv") if len(row["sequence"]) < 20]


def protein(sequence, box, loop=False):
    chain = "?" * (len(sequence) if loop else len(sequence) - 2)
    return {"chain": chain, "box": box, "spare": True, "loop": loop, "data": {"sequence": sequence}}


def least_energy(sequence, box, loop):
    """By trying every walk from every cell."""
    cells, energies = set(product(*map(range, box))), []
    beside = {a: [b for b in cells if dist(a, b) == 1] for a in cells}
    h = [k for k, letter in enumerate(sequence) if letter == "H"]
    joined = (1, len(sequence) - 1) if loop else (1,)
    pairs = [(a, b) for a, b in combinations(h, 2) if b - a not in joined]
    walks = [[cell] for cell in cells]
    while walks:
        walk = walks.pop()
        if len(walk) < len(sequence):
            walks += [[*walk, cell] for cell in beside[walk[-1]] if cell not in walk]
        elif not loop or walk[0] in beside[walk[-1]]:
            energies.append(-sum(walk[a] in beside[walk[b]] for a, b in pairs))
    return min(energies, default=None)


def test_a_table_of_known_energies(cli):
    lines = [f"{'?' * (len(r['sequence']) - 2)},{r['box']},true,{r['sequence']}" for r in SHORT]
    Path("table.csv").write_text("\n".join(["chain,box,spare,data.sequence", *lines]))
    assert cli("solve", "table.csv", "--method", PROTEIN, "--summary", "out.csv").status == 0
    found = csv.DictReader(Path("out.csv").read_text(encoding="utf-8").splitlines())
    assert [row["cost"] for row in found] == [row["energy"] for row in SHORT]


@pytest.mark.parametrize("seed", range(40))
def test_its_symmetry_breaking_loses_no_optimum_in_any_box(seed):
    rng = random.Random(seed)
    box = rng.sample(rng.choice([(3, 3, 1), (3, 5, 1), (2, 4, 1), (2, 2, 3), (1, 1, 5)]), 3)
    length, loop = rng.randint(4, min(prod(box), 9)), rng.random() < 0.3
    sequence = "".join(rng.choices("HP", [rng.random(), 0.4], k=length))
    result = cubeworks.solve(protein(sequence, box, loop), PROTEIN)
    assert result.status.decided and result.cost == least_energy(sequence, box, loop)


def test_in_a_box_with_odd_sides_the_first_cubelet_may_need_either_colour():
    for sequence in ("HPPHPPHPH", "HPPHPPPH", "PHPHPHPHH", "PHPPHPPH"):
        result = cubeworks.solve(protein(sequence, "3x3x1"), PROTEIN)
        assert result.cost == least_energy(sequence, (3, 3, 1), loop=False)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"chain": "?S"}, "all slots"),
        ({"chain": "T?"}, "all slots"),
        ({"pins": {"1": [0, 0, 0]}}, "no cubelet in place"),
        ({"folded": "R"}, "no cubelet in place"),
        ({"box": None, "shape": ["XXX\nXX."]}, "in a box"),
        ({"data": {"sequence": "HPH"}}, "an H or a P for each of the 4"),
        ({"data": {"sequence": "HPXH"}}, "an H or a P for each of the 4"),
        ({"data": {"sequence": "HPPH", "charge": 1}}, "doesn't obey 'charge'"),
    ],
)
def test_it_refuses_what_it_doesnt_obey(change, words):
    fields = {k: v for k, v in (protein("HPPH", "3x3x1") | change).items() if v is not None}
    with pytest.raises(cubeworks.InputError, match=words):
        cubeworks.solve(fields, PROTEIN)


def test_check_gives_a_foldings_cost_and_the_optimum():
    puzzle, line = protein("HPPH", "4x2x1"), [(x, 0, 0) for x in range(4)]
    verdict = cubeworks.check(puzzle, line, method=PROTEIN)
    assert (verdict.legal, verdict.cost, verdict.optimum) == (True, 0, -1)


def test_its_contacts_are_drawn():
    (drawing,) = cubeworks.solve(protein("HPPH", "2x3x1"), PROTEIN).drawings[0]
    assert [mark.label for mark in drawing.cubelets] == list("HPPH")
    assert list(drawing.pairs) == [(0, 3)]


def test_a_fractional_energy_reaches_the_json(cli):
    Path("square.toml").write_text('chain = "??"\nbox = "2x2x1"')
    Path("half.py").write_text(
        "from fractions import Fraction\n"
        "def answers(puzzle): yield [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]\n"
        "def cost_of(puzzle, folding): return Fraction(-1, 2)"
    )
    for command in (("solve", "square.toml"), ("check", "square.toml", "RFL")):
        assert cli(*command, "--method", "half.py", "--json").record["cost"] == -0.5
