"""Fractional costs as whole multiples of one unit, so that sums which should tie do tie."""

import math
from collections.abc import Collection
from decimal import Context, Decimal
from fractions import Fraction
from math import gcd, lcm
from numbers import Rational
from typing import Any, NamedTuple

NOISE = Fraction(4, 10**15)
"""The relative error that a few operations on floats can leave."""
ROUNDED = (
    "The model's costs are no simple fractions, so they were rounded before they were compared."
)


LAST_PLACES = 2
"""How many units in its last place a float may be off, after the few operations that made it."""


def exactly(cost: Any) -> Fraction:
    """The value of a finite number of any type, numpy's included."""
    if isinstance(cost, Rational):
        return Fraction(int(cost.numerator), int(cost.denominator))
    return Fraction(*cost.as_integer_ratio())


def rounding_of(cost: Any) -> Fraction:
    """How far a cost may be from the number that was meant. Only a float can be off at all."""
    if isinstance(cost, Rational | Decimal) or cost == 0:
        return Fraction(0)
    if isinstance(cost, float):
        return LAST_PLACES * exactly(math.ulp(cost))
    import numpy as np  # it is one of numpy's floats, such as a float32

    return LAST_PLACES * exactly(np.spacing(abs(cost)))


def costs_tie(a: Any, b: Any, terms: int = 1) -> bool:
    """Whether two finite costs are equal, but for the rounding of any that is a float.

    A float that was added up from many `terms` has been rounded once for each of them.
    """
    return abs(exactly(a) - exactly(b)) <= max(terms, 1) * (rounding_of(a) + rounding_of(b))


def roundings_of(costs: Collection[Any]) -> list[Fraction]:
    """The rounding of each of a model's costs. If all are whole numbers, which their types hold
    with room for a fraction, then none was rounded."""
    roundings = [rounding_of(cost) for cost in costs]
    all_whole = all(exactly(cost).denominator == 1 for cost in costs)
    if all_whole and max(roundings, default=0) < 1:
        return [Fraction(0)] * len(costs)
    return roundings


def common_unit(values: Collection[Fraction]) -> Fraction:
    """The greatest number of which every value is a whole multiple."""
    numerator = math.gcd(*(value.numerator for value in values)) or 1
    return Fraction(numerator, math.lcm(*(value.denominator for value in values)))


def shortest_decimal(value: Fraction, rounding: Fraction) -> Fraction:
    """The number within `rounding` of a value that takes the fewest digits to write."""
    if rounding:
        for digits in range(1, 18):
            decimal = Fraction(Context(prec=digits).divide(value.numerator, value.denominator))
            if abs(decimal - value) <= rounding:
                return decimal
    return value


def as_number(value: Fraction, rounding: Fraction = Fraction(0)) -> float:
    """A total as a result gives it: 0.3 and not 0.30000000000000004, and 3 and not 3.0."""
    value = shortest_decimal(value, rounding)
    # A great float is whole too, but its last digits would be noise.
    return int(value) if value.denominator == 1 and rounding < 1 else float(value)


class Units(NamedTuple):
    unit: Fraction
    of: dict[Any, int]
    """Each cost, in units."""
    exact: bool

    def worth(self, units: int, offset: float = 0) -> float:
        """A whole number, if it is one."""
        total = units * self.unit + (_meant(offset) or Fraction(offset))
        return int(total) if total.denominator == 1 else float(total)


def in_units(costs: Collection[Any]) -> Units:
    """Takes 0.30000000000000004 for 3/10 and 0.3333333333333333 for 1/3. Costs that aren't such
    fractions may still be such multiples of the least, as they are if all were multiplied by π."""
    least = min((abs(_fraction(cost)) for cost in costs if cost), default=Fraction(1))
    for scale in (Fraction(1), least):
        found: dict[Any, Fraction] = {}
        for cost in costs:
            if (meant := _meant(cost, scale)) is None:
                break
            found[cost] = meant
        else:
            return _whole(found, scale, exact=True)
    return _whole({cost: Fraction(f"{float(cost):.12g}") for cost in costs}, Fraction(1), False)


def _whole(fractions: dict[Any, Fraction], scale: Fraction, exact: bool) -> Units:
    numerator = gcd(*(fraction.numerator for fraction in fractions.values())) or 1
    unit = Fraction(numerator, lcm(*(fraction.denominator for fraction in fractions.values())))
    return Units(unit * scale, {cost: int(f / unit) for cost, f in fractions.items()}, exact)


def _meant(cost: Any, scale: Fraction = Fraction(1)) -> Fraction | None:
    value = _fraction(cost) / scale
    if value.denominator == 1 or not isinstance(cost, float):
        return value
    simple = (value.limit_denominator(100_000), Fraction(f"{float(value):.12g}"))
    return next((near for near in simple if abs(near - value) <= NOISE * abs(value)), None)


def _fraction(cost: Any) -> Fraction:
    return Fraction(cost.item() if hasattr(cost, "item") else cost)  # it may be one of numpy's
