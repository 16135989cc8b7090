"""Costs of any type of number. Whole numbers, fractions and decimals are exact, and a float stands
for any number within its own rounding."""

import math
from collections.abc import Collection
from decimal import Context, Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any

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


def plain_number(cost: Any) -> Any:
    """A cost of any type as a result gives it, which is as an int or a float."""
    return cost if isinstance(cost, int) else as_number(exactly(cost), rounding_of(cost))
