"""Makes the study of the four formulations again: python docs/study/study.py"""

from pathlib import Path
from types import SimpleNamespace

import pandas as pd

import cubeworks
from cubeworks.models.snake import model as booleans
from cubeworks.models.snake.formulations import circuit, integers, segments

HERE = Path(__file__).parent
STRAIGHTS = {"3x3x3": 7, "3x3x4": 10, "3x4x4": 15, "4x4x4": 21}
"""About a third of the joints, as in the toys that are sold."""
RULES = {
    "booleans": lambda puzzle: booleans.build_model(puzzle, strengthenings=[]),
    "integers": integers.build_model,
    "segments": segments.build_model,
    "circuit": circuit.build_model,
}
BARE = {"linearization_level": 0}


def bare(rules):
    """The rules alone. All four get the one parameter that any of them has by itself."""
    return lambda puzzle: SimpleNamespace(**vars(rules(puzzle)) | {"parameters": BARE})


def strengthened(rules, names=None, parameters=booleans.SETTINGS):
    def build(puzzle):
        model = cubeworks.strengthen(rules(puzzle), symmetry_breaking=True, strengthenings=names)
        model.parameters = parameters
        return model

    return build


FORMULATIONS = {
    **{f"{name}, bare": bare(rules) for name, rules in RULES.items()},
    **{f"{name}, strengthened": strengthened(rules) for name, rules in RULES.items()},
}
PARTS = {
    "without straights": strengthened(RULES["booleans"], ["degrees", "strategy"]),
    "without degrees, straights": strengthened(RULES["booleans"], ["strategy"]),
    "without strategy": strengthened(RULES["booleans"], ["degrees", "straights"]),
    "without the settings": strengthened(RULES["booleans"], parameters=BARE),
}


def main():
    chains = [
        {
            "name": f"{box}-{'no' if foldings == 0 else 'yes'}-{number}",
            "chain": made.chain,
            "box": box,
        }
        for box, straights in STRAIGHTS.items()
        for foldings in (None, 0)
        for number, made in enumerate(
            cubeworks.design(box, foldings=foldings, straights=straights, chains=2), 1
        )
    ]
    pd.DataFrame(chains).to_csv(HERE / "chains.csv", index=False)
    terms = {"seeds": 3, "repeats": 1, "time_limit": 5, "workers": 1}
    runs = cubeworks.compare(
        chains, ["backtrack", "bitboard"], variants=FORMULATIONS | PARTS, **terms
    )
    runs.to_csv(HERE / "runs.csv", index=False)
    figure = cubeworks.plot(runs[~runs["method"].isin(PARTS)], "cactus")
    figure.set_size_inches(7, 5.6)
    figure.savefig(HERE / "cactus.png", dpi=130)

    folds = runs["name"].str.contains("yes")
    yes, no, both = (
        cubeworks.summarise(r).set_index("method") for r in (runs[folds], runs[~folds], runs)
    )
    print("| method | foldings found, of 24 | proofs made, of 24 | PAR2 |\n|---|---|---|---|")
    for method in [*FORMULATIONS, *PARTS, "backtrack", "bitboard"]:
        decided = f"{yes['decided'][method]} | {no['decided'][method]}"
        print(f"| {method} | {decided} | {both['par2'][method]:.2g} s |")


if __name__ == "__main__":
    main()
