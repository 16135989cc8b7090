"""Measures Cubeworks, and prints the tables of docs/benchmarks.md.

    uv run --group benchmark python tests/benchmarks/run.py [PART...]

Run it on a machine that is doing nothing else. Every answer that is timed is also checked.
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks import batches, cpsat, five, rolling, snakes, tours, twists
from cubeworks.models.run.compare.contest import machine

PARTS = {
    "counts": lambda args: snakes.counts(args.peer, args.baseline),
    "eighty": lambda args: snakes.eighty(args.baseline, args.fresh),
    "five": lambda _: five.main(),
    "beam": lambda args: snakes.big_boxes(args.fresh),
    "cpsat": lambda _: cpsat.main(),
    "strengthenings": lambda _: cpsat.strengthenings(),
    "batches": lambda args: batches.main(args.census_peer),
    "twists": lambda _: twists.main(),
    "rolling": lambda _: rolling.main(),
    "tours": lambda _: tours.main(),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default, all")
    peer = {"nargs": 2, "action": "append", "default": [], "metavar": ("NAME", "COMMAND")}
    parser.add_argument("--peer", help="another program that folds the King Snake", **peer)
    parser.add_argument("--census-peer", help="another census of the 3x3x3", **peer)
    parser.add_argument("--baseline", metavar="PROGRAM", help="the `cubeworks` of another release")
    parser.add_argument(
        "--fresh",
        type=int,
        default=40,
        help="newly drawn 5x5x5 chains, and an eighth as many 4x4x5",
    )
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}")
    print(f"Measured on {machine()}.\n")
    for name in args.parts or PARTS:
        PARTS[name](args)


if __name__ == "__main__":
    main()
