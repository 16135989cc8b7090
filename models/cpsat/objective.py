"""A model's objective in whole numbers, so that "the best" is exact.

Left to itself, CP-SAT scales and rounds a fractional objective, and calls a near miss optimal.
"""

from fractions import Fraction

from ortools.sat.python import cp_model

from cubeworks.models.exact import Units, in_units

ROOM = 2**61
"""For the sum of the terms, each at its largest. CP-SAT refuses a sum that could overflow."""


class Objective:
    """The sum of its `terms` is to be least, whichever way the model put it."""

    def __init__(self, cp: cp_model.CpModel) -> None:
        """Rewrites a fractional objective in place."""
        if cp.proto.has_objective():
            whole = cp.proto.objective
            self.terms = list(zip(whole.vars, whole.coeffs, strict=True))
            scale = Fraction(whole.scaling_factor or 1)
            self._units, self._offset = Units(scale, {}, True), float(whole.offset * scale)
            return
        goal = cp.proto.floating_point_objective
        units, sign = in_units(set(goal.coeffs)), -1 if goal.maximize else 1
        terms = [(v, sign * units.of[c]) for v, c in zip(goal.vars, goal.coeffs, strict=True)]
        most = sum(abs(c) * max(map(abs, cp.proto.variables[v].domain)) for v, c in terms)
        shrink = most // ROOM + 1
        self.terms = [(v, round(Fraction(c, shrink))) for v, c in terms]
        self._units = Units(sign * shrink * units.unit, {}, units.exact and shrink == 1)
        self._offset = goal.offset
        cp.proto.clear_floating_point_objective()
        whole = cp.proto.objective
        whole.vars.extend([variable for variable, _ in self.terms])
        whole.coeffs.extend([coefficient for _, coefficient in self.terms])
        whole.scaling_factor = float(self._units.unit)
        whole.offset = self._offset / whole.scaling_factor

    @property
    def exact(self) -> bool:
        return self._units.exact

    def total(self, solution: list[int]) -> int:
        return sum(c * (solution[v] if v >= 0 else -solution[~v]) for v, c in self.terms)

    def worth(self, total: int) -> float:
        """What a total of the terms is to the model."""
        return self._units.worth(total, self._offset)

    def restrict(self, cp: cp_model.CpModel, least: int, most: int) -> None:
        """In a copy of the model, allows only these totals."""
        rule = cp.proto.constraints.add().linear
        rule.vars.extend([variable for variable, _ in self.terms])
        rule.coeffs.extend([coefficient for _, coefficient in self.terms])
        rule.domain.extend([least, most])
