"""Measures Cubeworks, and prints the tables of docs/benchmarks.md.

    uv run --group benchmark python tests/benchmarks/run.py [PART...]

Run it on a machine that is doing nothing else. Every answer that is timed is also checked.
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks import batches, cpsat, proteins, release, rolling, snakes, tours, twists
from cubeworks.models.run.compare.contest import machine

PARTS = {
    "cpsat": lambda _: cpsat.main(),
    "proteins": lambda _: proteins.main(),
    "counts": lambda _: snakes.counts(),
    "peers": lambda args: snakes.peers(args.peer),
    "boxes": lambda _: snakes.big_boxes(),
    "batches": lambda args: batches.main(args.census_peer),
    "twists": lambda _: twists.main(),
    "rolling": lambda _: rolling.main(),
    "tours": lambda _: tours.main(),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default, all")
    several = {"action": "append", "default": []}
    names = ("NAME", "COMMAND", "REVERSED")
    about = "another program that folds the King Snake, from its first end and from its last"
    parser.add_argument("--peer", nargs=3, metavar=names, help=about, **several)
    about = "another census of the 3x3x3"
    parser.add_argument("--census-peer", nargs=2, metavar=names[:2], help=about, **several)
    parser.add_argument("--beside", metavar="PROGRAM", help="only compare with another `cubeworks`")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}")
    print(f"Measured on {machine()}.\n")
    if args.beside:
        release.main(args.beside)
    else:
        for name in args.parts or PARTS:
            PARTS[name](args)


if __name__ == "__main__":
    main()
