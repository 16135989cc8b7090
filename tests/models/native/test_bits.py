"""The kernels' sets against Python's integers, and their network against numpy."""

import random

import numpy as np
import pytest

from cubeworks.models.native import bits
from cubeworks.models.native.jit import kernel
from cubeworks.models.native.network import UNITS, network

WIDTHS = [64, 128, 256, 1024]
COUNT = 3 * bits.MOST_LANES


@kernel
def in_lanes(sets, places, out):
    for i in range(0, COUNT, bits.lane_count(sets)):
        a, b = bits.load_lanes(sets, i), bits.spread(sets, COUNT - 1)
        made = (a & b, a | b, a ^ b, ~a, a << places, a >> places, bits.others(a), bits.where(a))
        for row, value in enumerate(made):
            bits.store(out, row * COUNT + i, value)


@kernel
def singly(sets, i, places, out):
    a = bits.load(sets, i)
    bits.store(out, 0, bits.others(a << places) ^ (a >> places))
    return bits.some(a), bits.size(a), bits.lowest(a), bits.word(sets, i, 0)


@kernel
def in_halves(sets, places, scratch, out):
    for i in range(0, COUNT, bits.lane_count(sets)):
        lower, upper = bits.halves(bits.load_lanes(sets, i))
        by = bits.halves(bits.load_lanes(places, i))[0]
        bits.stash(scratch, 1, lower << by)
        bits.store(out, i, bits.whole(upper >> by, bits.stashed(scratch, 1, by)))


@kernel
def zeros(number):
    return bits.leading_zeros(number), bits.trailing_zeros(number)


@kernel
def output(weights, inputs):
    return network(weights, inputs, 3)


def samples(width):
    """Empty, full, single bits at the seams of words, pairs of bits, and random ones."""
    rng = random.Random(width)
    values = [0, 2**width - 1, *(1 << bit % width for bit in (0, 63, 64, width - 1))]
    values += [1 << rng.randrange(width) | 1 << rng.randrange(width) for _ in range(12)]
    return values + [rng.getrandbits(width) for _ in range(COUNT - len(values))]


def unpack(sets):
    return [int.from_bytes(one.tobytes(), "little") for one in sets]


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("places", [1, 25, 63])
def test_operators_act_on_each_lane(width, places):
    values, full, out = samples(width), 2**width - 1, bits.blank(8 * COUNT, width)
    in_lanes(bits.pack(values, width), places, out)
    b = values[-1]
    for i, a in enumerate(values):
        expected = (a & b, a | b, a ^ b, ~a, a << places, a >> places, a & a - 1, -(a > 0))
        assert unpack(out[i::COUNT]) == [value & full for value in expected]


@pytest.mark.parametrize("width", WIDTHS)
def test_a_single_set(width):
    values, out = samples(width), bits.blank(1, width)
    for i, a in enumerate(values):
        lowest = (a & -a).bit_length() - 1 if a else width
        measures = singly(bits.pack(values, width), i, 5, out)
        assert measures == (a > 0, a.bit_count(), lowest, a % 2**64)
        raised = (a << 5) % 2**width
        assert unpack(out) == [(raised & raised - 1) ^ (a >> 5)]


@pytest.mark.parametrize("width", [128, 256])
def test_halves_shift_by_each_lane_s_own_number(width):
    values, numbers, half = samples(width), [0, 63, 1, 13, 0, 32] * 4, width // 2
    places, out = bits.blank(COUNT, width), bits.blank(COUNT, width)
    places.reshape(COUNT, -1)[:] = np.array(numbers)[:, None]
    in_halves(bits.pack(values, width), places, bits.blank(COUNT, width), out)
    pairs = zip(values, numbers, strict=True)
    assert unpack(out) == [(a >> half >> n | a << n << half) % 2**width for a, n in pairs]


def test_the_zeros_of_a_plain_integer():
    assert [zeros(n) for n in (0, 1, 40, -(2**63))] == [(64, 64), (63, 0), (58, 3), (0, 63)]


def test_a_set_takes_a_power_of_two_words():
    assert [bits.words_for(n) for n in (1, 64, 65, 128, 129, 257, 512)] == [1, 1, 2, 2, 4, 8, 8]


def test_the_network():
    rng = np.random.default_rng(0)
    weights, inputs = rng.normal(size=(6, UNITS)).astype("f"), rng.normal(size=3).astype("f")
    expected = np.maximum(inputs @ weights[:3] + weights[3], weights[4]) @ weights[5]
    assert output(weights, inputs) == pytest.approx(expected, abs=1e-4)
