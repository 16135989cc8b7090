"""Tests whether moving some of a CP-SAT model's variables maps the whole model onto itself.

The caller says where some variables go, and the rest must be made to follow. So each variable gets
a colour, by its domain or by its place, and colours are hashed to constraints and back until they
tell the variables apart. That is done before and after the move, and equal colours suggest where
each variable goes. The suggestion is then verified exactly, so a hash can never cause a false yes.
"""

import tempfile
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model

Ints = NDArray[np.int64]
Hashes = NDArray[np.uint64]

MOST_ROUNDS = 12
_OF_LITERALS = ("bool_or", "bool_and", "at_most_one", "exactly_one", "bool_xor")
_OF_EXPRESSIONS = ("all_diff", "lin_max", "int_prod", "int_div", "int_mod")
_IN_ORDER = ("int_div", "int_mod")


class NotUnderstood(Exception):
    """The model can't be read here, so no symmetry can be verified."""


def _as_protobuf(cp: cp_model.CpModel) -> Any:
    """Protobuf's own classes read a model far faster, and a file is the only quick way to them."""
    with suppress(OSError), tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.pb")
        if cp.export_to_file(str(path)):
            return cp_model_pb2.CpModelProto.FromString(path.read_bytes())
    raise NotUnderstood("the temporary folder can't hold it")


class _Rows:
    """The model as rows, each with a label, and with members that each have a role in it.

    An expression within a constraint, and a node of a circuit, become variables of their own.
    """

    def __init__(self, cp: cp_model.CpModel) -> None:
        proto = _as_protobuf(cp)
        self._codes: dict[Hashable, int] = {None: 0}
        self.domains = [self._code(tuple(variable.domain)) for variable in proto.variables]
        self.labels: list[int] = []
        self.members: list[Sequence[int]] = []
        self.roles: dict[int, Sequence[int]] = {}
        """Of the rows whose members aren't all plain literals."""
        for constraint in proto.constraints:
            kind = constraint.WhichOneof("constraint")
            if kind in _OF_LITERALS and not constraint.enforcement_literal:
                self.labels.append(self._code(kind))
                self.members.append(getattr(constraint, kind).literals[:])
            elif kind:
                label, members = self._read(kind, getattr(constraint, kind))
                conditions = zip(constraint.enforcement_literal, repeat("if"))
                self._add((kind, label), chain(members, conditions))
        goal = proto.objective
        self._add("objective", zip(goal.vars, goal.coeffs, strict=True))
        self._add("assumptions", zip(proto.assumptions, repeat(None)))
        # A parameter can turn hints into constraints, and a file may set it at the last moment.
        self._add("hints", zip(proto.solution_hint.vars, proto.solution_hint.values, strict=True))

    def _read(self, kind: str, rule: Any) -> tuple[Hashable, Iterable[tuple[int, Hashable]]]:
        if kind in _OF_LITERALS:
            return None, zip(rule.literals, repeat(None))
        if kind == "linear":
            return tuple(rule.domain), zip(rule.vars, rule.coeffs, strict=True)
        if kind in _OF_EXPRESSIONS:
            parts: list[Any] = [
                (part, k if kind in _IN_ORDER else None) for k, part in enumerate(rule.exprs)
            ]
            parts += [] if kind == "all_diff" else [(rule.target, "target")]
            return None, [
                (self._part(part.offset, zip(part.vars, part.coeffs, strict=True)), role)
                for part, role in parts
            ]
        if kind == "circuit":
            node = {n: self._part("node", ()) for n in {*rule.tails, *rule.heads}}
            return None, [
                (self._part("arc", [(node[tail], "tail"), (node[head], "head"), (arc, 0)]), None)
                for tail, head, arc in zip(rule.tails, rule.heads, rule.literals, strict=True)
            ]
        raise NotUnderstood(kind)

    def _part(self, label: Hashable, members: Iterable[tuple[int, Hashable]]) -> int:
        self.domains.append(self._code("part"))
        self._add(("part", label), chain(members, [(part := len(self.domains) - 1, "is")]))
        return part

    def _add(self, label: Hashable, members: Iterable[tuple[int, Hashable]]) -> None:
        pairs = list(members)
        self.roles[len(self.labels)] = [self._code(role) for _, role in pairs]
        self.labels.append(self._code(label))
        self.members.append([member for member, _ in pairs])

    def _code(self, what: Hashable) -> int:
        return self._codes.setdefault(what, len(self._codes))


class Symmetries:
    def __init__(self, cp: cp_model.CpModel, placed: Sequence[int]) -> None:
        """`placed` are the variables that the caller moves, by their indices. They all differ."""
        rows = _Rows(cp)
        lengths = np.fromiter(map(len, rows.members), np.int64)
        members = np.fromiter(chain.from_iterable(rows.members), np.int64)
        starts, roles = lengths.cumsum() - lengths, np.zeros_like(members)
        for row, found in rows.roles.items():
            roles[starts[row] : starts[row] + len(found)] = found
        # These three have an entry for each member of each row. A negated literal has its own role.
        self._row = np.repeat(np.arange(len(lengths)), lengths)
        self._variable = np.where(members < 0, ~members, members)
        self._role = 2 * roles + (members < 0)
        self._labels, self._domains = np.array(rows.labels), np.array(rows.domains)
        self._placed, self._salt = np.array(placed), _mixed(self._role) | np.uint64(1)
        colours, self._rounds = self._coloured(np.arange(len(placed))), 0
        while self._rounds < MOST_ROUNDS:
            colour_count = len(np.unique(colours))
            if colour_count == len(colours):
                break
            colours, self._rounds = self._refined(colours), self._rounds + 1
            if len(np.unique(colours)) == colour_count:
                break
        self._colours = colours
        self._form = self._written(np.arange(len(colours)))

    def holds(self, moved: Sequence[int]) -> bool:
        """Whether some symmetry of the model takes each `placed[i]` to `placed[moved[i]]`."""
        colours = self._coloured(np.array(moved))
        for _ in range(self._rounds):
            colours = self._refined(colours)
        image = np.empty(len(colours), np.int64)
        image[colours.argsort(kind="stable")] = self._colours.argsort(kind="stable")
        return (
            np.array_equal(self._colours[image], colours)
            and np.array_equal(image[self._placed], self._placed[list(moved)])
            and np.array_equal(self._domains[image], self._domains)
            and all(map(np.array_equal, self._written(image), self._form))
        )

    def _coloured(self, places: Ints) -> Hashes:
        colours = _mixed(self._domains)
        colours[self._placed] += _mixed(~places)
        return colours

    def _refined(self, colours: Hashes) -> Hashes:
        heard = colours.copy()
        np.add.at(heard, self._variable, self._row_hashes(colours)[self._row] * self._salt)
        return _mixed(heard)

    def _row_hashes(self, colours: Hashes) -> Hashes:
        sums = _mixed(self._labels)
        np.add.at(sums, self._row, colours[self._variable] * self._salt)
        return _mixed(sums)

    def _written(self, image: Ints) -> tuple[Ints, Ints]:
        """The rows with their variables moved, in an order that depends only on what they say."""
        order = self._row_hashes(_mixed(image)).argsort()
        entries = order.argsort()[self._row] * len(image) + image[self._variable]
        return self._labels[order], np.sort(entries * (self._role.max(initial=0) + 1) + self._role)


def _mixed(numbers: NDArray[Any]) -> Hashes:
    """The hash function of SplitMix64."""
    mixed = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return mixed
