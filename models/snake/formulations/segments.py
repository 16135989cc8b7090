"""The snake cube as an exact cover of the shape by the chain's segments.

A segment is a straight run of cubelets, from one bend (a turn, a slot or an end) to the next. There
is a Boolean for each way of laying each segment, so straight joints need no rule at all.

    python models/snake/formulations/segments.py classic
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, NamedTuple

from ortools.sat.python import cp_model

import cubeworks

Cell = tuple[int, int, int]
DIRECTIONS = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]


class Placement(NamedTuple):
    cubelets: list[int]
    cells: list[Cell]
    direction: Cell
    used: cp_model.IntVar


@dataclass(frozen=True)
class SegmentModel:
    puzzle: cubeworks.SnakePuzzle
    cp: cp_model.CpModel
    segments: list[list[Placement]]
    at: list[dict[Cell, cp_model.LinearExpr | int]]
    """For each cubelet and cell, the sum of the placements that put it there."""
    parameters: ClassVar = {"linearization_level": 0}
    """With no objective to bound, CP-SAT's linear relaxation only costs time."""


def build_model(puzzle: cubeworks.SnakePuzzle) -> SegmentModel:
    cp, size = cp_model.CpModel(), len(puzzle.joints)
    bends = [cubelet for cubelet, joint in enumerate(puzzle.joints) if joint != "S"]
    if puzzle.loop and bends:
        bends.append(bends[0] + size)
    runs = [[cubelet % size for cubelet in range(a, b + 1)] for a, b in pairwise(bends)]
    segments = [placements(puzzle, cp, run) for run in runs]
    at: list[dict[Cell, cp_model.LinearExpr | int]] = [defaultdict(int) for _ in range(size)]
    for placement in (placement for segment in segments for placement in segment):
        for cubelet, cell in zip(placement.cubelets, placement.cells, strict=True):
            # A bend is in two segments. It counts with the one that it starts.
            if cubelet != placement.cubelets[-1] or puzzle.joints[cubelet] == "E":
                at[cubelet][cell] += placement.used
    model = SegmentModel(puzzle, cp, segments, at)
    add_exact_cover(model)
    add_bends(model)
    add_pins(model)
    return model


def placements(
    puzzle: cubeworks.SnakePuzzle, cp: cp_model.CpModel, run: list[int]
) -> list[Placement]:
    """Every way in which a segment fits the shape."""
    found, inside = [], set(puzzle.shape.cells)
    for x, y, z in puzzle.shape.cells:
        for dx, dy, dz in DIRECTIONS:
            cells = [(x + k * dx, y + k * dy, z + k * dz) for k in range(len(run))]
            if inside.issuperset(cells):
                used = cp.new_bool_var(f"cubelet {run[0]} from {cells[0]} to {cells[-1]}")
                found.append(Placement(run, cells, (dx, dy, dz), used))
    return found


def add_exact_cover(model: SegmentModel) -> None:
    """Each segment is laid once. Each cell is covered once, or may be left out if it is spare."""
    if not model.segments:  # a loop with no bend can't be laid at all
        model.cp.add(False)
    for segment in model.segments:
        model.cp.add_exactly_one(placement.used for placement in segment)
    for cell in model.puzzle.shape.cells:
        covers = sum(cubelet[cell] for cubelet in model.at)
        model.cp.add(covers <= 1 if model.puzzle.spare else covers == 1)


def add_bends(model: SegmentModel) -> None:
    """A segment starts where the last one ended and, after a turn, in another direction."""
    segments = model.segments
    for before, after in pairwise(segments + segments[:1] if model.puzzle.loop else segments):
        for cell in model.puzzle.shape.cells:
            ending = {p.direction: p.used for p in before if p.cells[-1] == cell}
            starting = [p for p in after if p.cells[0] == cell]
            model.cp.add(sum(ending.values()) == sum(p.used for p in starting))
            for p in starting:
                if model.puzzle.joints[p.cubelets[0]] == "T" and p.direction in ending:
                    model.cp.add_implication(p.used, ~ending[p.direction])


def add_pins(model: SegmentModel) -> None:
    for cubelet, cell in model.puzzle.pins:
        model.cp.add(model.at[cubelet][cell] == 1)


if __name__ == "__main__":
    cubeworks.main()
