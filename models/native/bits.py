"""Sets of cells for numba kernels: up to 1,024 bits each, and several side by side in one vector.

numba stops at 64 bits, but LLVM beneath it has vectors of any length. `Bits` exposes them, so that
one kernel serves every size of shape. A value has one set in each of its *lanes*, and `& | ^ ~`,
`<<` and `>>` act on each lane. A shift is by a number from 1 to 63, or by a value of the same type
whose words each hold the lane's own number, from 0 to 63.

Sets are stored in `uint64` arrays of shape (n,), (n, 2), (n, 2, 2) and so on. The number of
dimensions is part of an array's type, which is how a kernel learns the width as it is compiled.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

Sets = NDArray[np.uint64]

MOST_LANES = 8
"""One AVX-512 register. On other processors LLVM splits it into the registers that they have."""

_WORD, _INDEX = ir.IntType(64), ir.IntType(32)


def words_for(bits: int) -> int:
    return 1 << ((bits - 1) // 64).bit_length()


def blank(count: int, bits: int) -> Sets:
    """An array of `count` empty sets, each wide enough for `bits` bits."""
    return np.zeros((count, *[2] * (words_for(bits).bit_length() - 1)), np.uint64)


def pack(sets: Sequence[int], bits: int) -> Sets:
    """Python integers as an array of sets."""
    array = blank(len(sets), bits)
    width = 8 * words_for(bits)
    packed = b"".join(value.to_bytes(width, "little") for value in sets)
    array[...] = np.frombuffer(packed, "<u8").reshape(array.shape)
    return array


class Bits(types.Type):  # type: ignore[misc]
    """Held as the first word of every lane, then the second of every lane, and so on."""

    def __init__(self, words: int, lanes: int) -> None:
        self.words, self.lanes, self.count = words, lanes, words * lanes
        super().__init__(f"Bits{words}x{lanes}")


@register_model(Bits)
class _BitsModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, bits: Bits) -> None:
        super().__init__(manager, bits, ir.VectorType(_WORD, bits.count))


def _one(array: Any) -> Bits:
    return Bits(1 << (array.ndim - 1), 1)


def _several(array: Any) -> Bits:
    return Bits(_one(array).words, max(1, MOST_LANES // _one(array).words))


def address(context: Any, builder: Any, array: Any, value: Any, element: Any, index: Any) -> Any:
    """For intrinsics: a pointer to `array[index]`, with the array's data taken as `element`s."""
    data = context.make_array(array)(context, builder, value).data
    return builder.gep(builder.bitcast(data, element.as_pointer()), [index])


def shuffle(builder: Any, vector: Any, picks: Iterable[int]) -> Any:
    """For intrinsics: these elements of a vector, with 0 for any outside it."""
    count = vector.type.count
    picks = [pick if 0 <= pick < count else count for pick in picks]
    mask = ir.VectorType(_INDEX, len(picks))(picks)
    return builder.shuffle_vector(vector, vector.type(None), mask)


def splat(builder: Any, scalar: Any, count: int) -> Any:
    """For intrinsics: a vector with the scalar in each of its elements."""
    first = builder.insert_element(ir.VectorType(scalar.type, count)(None), scalar, _INDEX(0))
    return shuffle(builder, first, [0] * count)


def _pointer(context: Any, builder: Any, signature: Any, args: Any, bits: Bits) -> Any:
    one = context.get_value_type(_one(signature.args[0]))
    first = address(context, builder, signature.args[0], args[0], one, args[1])
    return builder.bitcast(first, context.get_value_type(bits).as_pointer())


def _loader(read: Callable[[Any], Bits], made: Callable[[Any], Bits]) -> Any:
    def typer(_: Any, array: Any, index: Any) -> Any:
        source, bits = read(array), made(array)
        order = [
            lane % source.lanes * bits.words + word
            for word in range(bits.words)
            for lane in range(bits.lanes)
        ]

        def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            pointer = _pointer(context, builder, signature, args, source)
            return shuffle(builder, builder.load(pointer, align=8), order)

        return bits(array, types.intp), code

    return intrinsic(typer)


load = _loader(_one, _one)
"""`load(array, index)`: one set of the array, in a single lane."""
load_lanes = _loader(_several, _several)
"""`load_lanes(array, index)`: `lane_count(array)` sets, from that index on."""
spread = _loader(_one, _several)
"""`spread(array, index)`: one set, in each of `lane_count(array)` lanes."""


@intrinsic
def lane_count(_: Any, array: Any) -> Any:
    count = _several(array).lanes
    return types.intp(array), lambda context, *_: context.get_constant(types.intp, count)


@intrinsic
def store(_: Any, array: Any, index: Any, bits: Any) -> Any:
    """`store(array, index, sets)`: the set of each lane, from that index on."""
    order = [word * bits.lanes + lane for lane in range(bits.lanes) for word in range(bits.words)]

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = _pointer(context, builder, signature, args, bits)
        builder.store(shuffle(builder, args[2], order), pointer, align=8)
        return context.get_dummy_value()

    return (types.void(array, types.intp, bits), code) if bits.words == _one(array).words else None


@intrinsic
def stash(_: Any, array: Any, row: Any, bits: Any) -> Any:
    """`stash(array, row, sets)`: puts a value aside just as it is held, which is quicker."""

    def code(context: Any, builder: Any, _s: Any, args: Any) -> Any:
        builder.store(args[2], address(context, builder, array, args[0], args[2].type, args[1]), 8)
        return context.get_dummy_value()

    return types.void(array, types.intp, bits), code


@intrinsic
def stashed(_: Any, array: Any, row: Any, like: Any) -> Any:
    """`stashed(array, row, like)`: what `stash` put there, which has the type of `like`."""

    def code(context: Any, builder: Any, _s: Any, args: Any) -> Any:
        pointer = address(context, builder, array, args[0], args[2].type, args[1])
        return builder.load(pointer, align=8)

    return like(array, types.intp, like), code


@intrinsic
def halves(_: Any, bits: Any) -> Any:
    """`halves(sets)`: their lower bits and their upper bits, as sets of half the width."""
    half = Bits(bits.words // 2, bits.lanes)

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        both = [shuffle(builder, args[0], range(at, at + half.count)) for at in (0, half.count)]
        return context.make_tuple(builder, signature.return_type, both)

    return types.UniTuple(half, 2)(bits), code


@intrinsic
def whole(_: Any, lower: Any, upper: Any) -> Any:
    """`whole(lower, upper)`: undoes `halves`."""
    bits = Bits(2 * lower.words, lower.lanes)
    mask = ir.VectorType(_INDEX, bits.count)(list(range(bits.count)))
    return bits(lower, lower), lambda _c, builder, _s, args: builder.shuffle_vector(*args, mask)


@intrinsic
def word(_: Any, array: Any, index: Any, which: Any) -> Any:
    """`word(array, index, which)`: 64 bits of one set of the array, as a plain integer."""

    def code(context: Any, builder: Any, _s: Any, args: Any) -> Any:
        position = builder.add(builder.mul(args[1], _WORD(_one(array).words)), args[2])
        return builder.load(address(context, builder, array, args[0], _WORD, position))

    return types.uint64(array, types.intp, types.intp), code


def _function(build: Callable[[Any, Bits, Any], Any], returns: Any = None) -> Any:
    def typer(_: Any, bits: Any) -> Any:
        return (returns or bits)(bits), lambda _c, builder, _s, args: build(builder, bits, args[0])

    return intrinsic(typer)


def _integer(builder: Any, vector: Any) -> Any:
    return builder.bitcast(vector, ir.IntType(vector.type.count * vector.type.element.width))


def _nonzero(builder: Any, value: Any) -> Any:
    return builder.icmp_unsigned("!=", value, value.type(None))


def _raised(builder: Any, bits: Bits, value: Any, words: int) -> Any:
    """Each set shifted up by whole words, or down."""
    return shuffle(builder, value, (i - words * bits.lanes for i in range(bits.count)))


def _where(builder: Any, bits: Bits, value: Any) -> Any:
    starts = range(0, bits.count, bits.lanes)
    words = (shuffle(builder, value, range(start, start + bits.lanes)) for start in starts)
    flags = builder.sext(
        _nonzero(builder, reduce(builder.or_, words)), ir.VectorType(_WORD, bits.lanes)
    )
    return shuffle(builder, flags, [*range(bits.lanes)] * bits.words)


def _others(builder: Any, bits: Bits, value: Any) -> Any:
    lower = (_raised(builder, bits, value, words) for words in range(1, bits.words))
    borrows = builder.not_(_nonzero(builder, reduce(builder.or_, lower, value.type(None))))
    return builder.and_(value, builder.add(value, builder.sext(borrows, value.type)))


def _lowest(builder: Any, _: Bits, value: Any) -> Any:
    return builder.trunc(builder.cttz(_integer(builder, value), ir.IntType(1)(0)), _WORD)


some = _function(lambda b, _, value: _nonzero(b, _integer(b, value)), types.boolean)
"""`some(sets)`: whether any lane has a member."""
size = _function(lambda b, _, value: b.trunc(b.ctpop(_integer(b, value)), _WORD), types.int64)
"""`size(sets)`: the number of members, in all lanes together."""
lowest = _function(_lowest, types.int64)
"""`lowest(set)`: the position of the lowest bit of a single lane."""
others = _function(_others)
"""`others(sets)`: each set without its lowest member."""
where = _function(_where)
"""`where(sets)`: every cell in the lanes that have a member, and none in the others."""


def _zeros(instruction: str) -> Any:
    def code(_c: Any, builder: Any, _s: Any, args: Any) -> Any:
        return getattr(builder, instruction)(args[0], ir.IntType(1)(0))

    return intrinsic(lambda _, number: (types.int64(types.int64), code))


leading_zeros, trailing_zeros = _zeros("ctlz"), _zeros("cttz")
"""Of a plain integer of 64 bits."""


def _binary(operators: Sequence[Any], instruction: str) -> None:
    for op in operators:
        type_callable(op)(lambda _: lambda a, b: a if isinstance(a, Bits) and a == b else None)
        lower_builtin(op, Bits, Bits)(lambda _c, b, _s, args: getattr(b, instruction)(*args))


def _shift(op: Any, within: str, across: str, way: int) -> None:
    """Each word shifts, and takes in the bits that fall out of its neighbour."""

    def by_number(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits, number = signature.args
        places = splat(builder, context.cast(builder, args[1], number, types.int64), bits.count)
        return shifted(builder, bits, args[0], places, 0)

    def by_lane(_c: Any, builder: Any, signature: Any, args: Any) -> Any:
        return shifted(builder, signature.args[0], args[0], args[1], 1)

    def shifted(builder: Any, bits: Bits, value: Any, places: Any, first: int) -> Any:
        # A shift by 64 is undefined, so where it could come to that it is made in two steps.
        fallen = _raised(builder, bits, value, way)
        for step in (places.type(first), builder.sub(places.type(64 - first), places)):
            fallen = getattr(builder, across)(fallen, step)
        return builder.or_(getattr(builder, within)(value, places), fallen)

    type_callable(op)(lambda _: lambda a, b: a if isinstance(a, Bits) else None)
    lower_builtin(op, Bits, types.Integer)(by_number)
    lower_builtin(op, Bits, Bits)(by_lane)


_binary([operator.and_, operator.iand], "and_")
_binary([operator.or_, operator.ior], "or_")
_binary([operator.xor, operator.ixor], "xor")
_shift(operator.lshift, "shl", "lshr", 1)
_shift(operator.rshift, "lshr", "shl", -1)
type_callable(operator.invert)(lambda _: lambda a: a if isinstance(a, Bits) else None)
lower_builtin(operator.invert, Bits)(lambda _c, builder, _s, args: builder.not_(args[0]))
