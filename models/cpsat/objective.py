"""A model's objective, measured exactly, and the whole numbers in which CP-SAT is given it.

Left to itself, CP-SAT scales and rounds a fractional objective, and calls a near miss optimal. Here
each coefficient is rounded down to a whole multiple of one unit, so CP-SAT's optimum is a true
lower bound. If the best solution is further above that than its own rounding, the search goes on
among the near misses, in a finer unit.
"""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from ortools.sat.python import cp_model

from cubeworks.models.errors import InputError, Stopped
from cubeworks.models.exact import as_number, common_unit, exactly, roundings_of, shortest_decimal

ROOM = 2**61
"""For the sum of the terms, each at its largest. CP-SAT refuses a sum that could overflow."""


class Score(NamedTuple):
    """What the objective comes to in one solution. Less is better, whichever way it was put."""

    value: Fraction = Fraction(0)
    rounding: Fraction = Fraction(0)
    """How far off the floats among its coefficients may leave it."""
    terms: int = 0
    """Those that aren't 0. Adding them up as floats would round once for each."""

    def ties_with(self, other: "Score") -> bool:
        return abs(self.value - other.value) <= self.rounding + other.rounding


class WholeSum:
    """A sum of variables with fractional coefficients, and a constant, as CP-SAT can hold it: a
    *total* of whole terms, in some unit. What those leave out is the *remainder*."""

    def __init__(
        self, cp: cp_model.CpModel, coefficients: Mapping[int, Fraction], constant: Fraction
    ) -> None:
        """The `coefficients` are by the index of their variable."""
        self._constant = constant
        self.unit = common_unit(coefficients.values())
        largest = sum(abs(c) * _largest(cp, variable) for variable, c in coefficients.items())
        self.unit *= largest // (self.unit * ROOM) + 1
        self._terms = {variable: c // self.unit for variable, c in coefficients.items()}
        self._remainders = {v: c % self.unit for v, c in coefficients.items() if c % self.unit}
        self._least_remainder = sum(
            remainder * min(cp.proto.variables[variable].domain)
            for variable, remainder in self._remainders.items()
        )

    @property
    def has_remainder(self) -> bool:
        return bool(self._remainders)

    @property
    def blurs_coefficients(self) -> bool:
        """Whether two that differ became the same, so that the sum may only look symmetric."""
        exact = {(whole, self._remainders.get(v, 0)) for v, whole in self._terms.items()}
        return len(exact) > len(set(self._terms.values()))

    def total(self, solution: Sequence[int]) -> int:
        return sum(c * solution[variable] for variable, c in self._terms.items())

    def least_value(self, total: int) -> Fraction:
        """The least that the sum can be in a solution with this total."""
        return self._constant + total * self.unit + self._least_remainder

    def total_for(self, value: Fraction) -> Fraction:
        """A solution in which the sum is at most `value` has a total of at most this."""
        return (value - self.least_value(0)) / self.unit

    def proves(self, least_total: int, best: Score) -> bool:
        """Whether no solution beats the best by more than rounding, if none has a lower total."""
        return best.value - self.least_value(least_total) <= best.rounding * best.terms

    def minimise_in(self, cp: cp_model.CpModel) -> None:
        cp.clear_objective()
        cp.proto.objective.vars.extend(list(self._terms))
        cp.proto.objective.coeffs.extend(list(self._terms.values()))

    def restrict(self, cp: cp_model.CpModel, least: int, most: int) -> None:
        """In a copy of the model, allows only these totals."""
        _add_linear(cp, self._terms, least, most)

    def refine(self, cp: cp_model.CpModel, least_total: int, best: Score) -> "WholeSum":
        """Narrows a copy of the model to the totals that could still beat the best, and has it
        minimise the same sum in a finer unit."""
        most_excess = math.floor(self.total_for(best.value)) - least_total
        excess = cp.new_int_var(0, most_excess, "").index
        _add_linear(cp, self._terms | {excess: -1}, least_total, least_total)
        constant = self._constant + least_total * self.unit
        finer = WholeSum(cp, self._remainders | {excess: self.unit}, constant)
        if finer.unit > self.unit / 2:
            raise Stopped("the objective's variables are too large for its fractions to be added")
        finer.minimise_in(cp)
        return finer


class Objective:
    def __init__(self, cp: cp_model.CpModel) -> None:
        """Rewrites the objective of this copy of a model as a `WholeSum`."""
        self._coefficients: dict[int, Fraction] = {}
        self._roundings: dict[int, Fraction] = {}
        if cp.proto.has_objective():
            self._read_whole(cp)
        else:
            self._read_fractional(cp)
        self.whole = WholeSum(cp, self._coefficients, Fraction(0))
        self._most_rounding = sum(r * _largest(cp, v) for v, r in self._roundings.items())
        self.whole.minimise_in(cp)
        # These are for CP-SAT's log, and for an exported model.
        cp.proto.objective.scaling_factor = float(self._sign * self.whole.unit)
        cp.proto.objective.offset = float(self._sign * self._offset / self.whole.unit)

    def _read_whole(self, cp: cp_model.CpModel) -> None:
        goal = cp.proto.objective
        scale = exactly(goal.scaling_factor or 1)
        self._sign, self._offset = -1 if scale < 0 else 1, exactly(goal.offset) * scale
        for variable, coefficient in zip(goal.vars, goal.coeffs, strict=True):
            if variable >= 0:
                self._add_term(variable, coefficient * abs(scale))
            else:  # it stands for the variable's negative
                self._add_term(~variable, -coefficient * abs(scale))
        if goal.domain:
            rule = cp.proto.constraints.add().linear
            for part in ("vars", "coeffs", "domain"):
                getattr(rule, part).extend(list(getattr(goal, part)))

    def _read_fractional(self, cp: cp_model.CpModel) -> None:
        """Each float is taken as it would be typed, as 0.1 is then a far simpler number."""
        goal = cp.proto.floating_point_objective
        numbers = list({*goal.coeffs, goal.offset})
        if not all(map(math.isfinite, numbers)):
            raise InputError("the objective's coefficients must be finite numbers")
        rounding = dict(zip(numbers, roundings_of(numbers), strict=True))
        typed = {n: shortest_decimal(exactly(n), rounding[n] / 2) for n in numbers}
        self._sign, self._offset = -1 if goal.maximize else 1, typed[goal.offset]
        for variable, number in zip(goal.vars, goal.coeffs, strict=True):
            self._add_term(variable, self._sign * typed[number])
            self._roundings[variable] = self._roundings.get(variable, 0) + rounding[number]

    def _add_term(self, variable: int, coefficient: Fraction) -> None:
        self._coefficients[variable] = self._coefficients.get(variable, 0) + coefficient

    @property
    def is_minimised(self) -> bool:
        return self._sign > 0

    @property
    def is_approximate(self) -> bool:
        """Whether solutions with the same total may differ in their scores, or the reverse."""
        return self._most_rounding > 0 or self.whole.has_remainder

    def score(self, solution: Sequence[int]) -> Score:
        used = [variable for variable in self._coefficients if solution[variable]]
        value = sum(self._coefficients[v] * solution[v] for v in used)
        rounding = sum(self._roundings.get(v, 0) * abs(solution[v]) for v in used)
        return Score(Fraction(value), Fraction(rounding), len(used))

    def as_stated(self, score: Score) -> float:
        """A score in the model's own terms, without the digits that are only rounding."""
        return as_number(self._sign * score.value + self._offset, score.rounding / 2)

    def as_bound(self, total: int) -> float:
        """Likewise for the best that a solution with this total could be."""
        return self.as_stated(Score(self.whole.least_value(total)))

    def allow_only_better(self, cp: cp_model.CpModel, best: Score) -> None:
        """Spares a copy of the model the totals that can't beat the best."""
        self.whole.restrict(cp, cp_model.INT_MIN, math.ceil(self.whole.total_for(best.value)) - 1)

    def allow_only_ties(self, cp: cp_model.CpModel, least_total: int, best: Score) -> None:
        """Likewise for those that can't tie with it. With rounding, a few near misses are left."""
        most_value = best.value + best.rounding + self._most_rounding
        self.whole.restrict(cp, least_total, math.floor(self.whole.total_for(most_value)))


def _largest(cp: cp_model.CpModel, variable: int) -> int:
    """The size of the variable's value that is furthest from 0."""
    return int(max(map(abs, cp.proto.variables[variable].domain)))


def _add_linear(cp: cp_model.CpModel, terms: Mapping[int, int], least: int, most: int) -> None:
    rule = cp.proto.constraints.add().linear
    rule.vars.extend(list(terms))
    rule.coeffs.extend(list(terms.values()))
    rule.domain.extend([least, most])
