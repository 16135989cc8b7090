"""Sets of cells for numba kernels, as unsigned integers of 64, 128, 256 or 512 bits.

numba stops at 64 bits, but LLVM beneath it has integers of any width. `Bits` exposes them, so that
one kernel serves every size of shape and costs nothing extra where one word is enough.

Sets are stored in `uint64` arrays of shape (n,), (n, 2), (n, 2, 2) or (n, 2, 2, 2). The number of
dimensions is part of an array's type, which is how a kernel learns the width as it is compiled.

In a kernel a set has `& | ^ ~ == !=`, `<<` and `>>` by 0 to 63 places, and the functions below.
numba's cache doesn't watch this file: after changing it, delete `__pycache__` beside it.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

Sets = NDArray[np.uint64]

_WORD, _INDEX = ir.IntType(64), ir.IntType(32)


def blank(count: int, bits: int) -> Sets:
    """An array of `count` empty sets, each wide enough for `bits` bits."""
    doublings = ((bits - 1) // 64).bit_length()
    return np.zeros((count, *[2] * doublings), np.uint64)


def pack(sets: Sequence[int], bits: int) -> Sets:
    """Python integers as an array of sets."""
    array = blank(len(sets), bits)
    width = array.strides[0]
    packed = b"".join(value.to_bytes(width, "little") for value in sets)
    array[...] = np.frombuffer(packed, "<u8").reshape(array.shape)
    return array


class Bits(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Bits{width}")


@register_model(Bits)
class _BitsModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Bits) -> None:
        super().__init__(manager, numba_type, ir.IntType(numba_type.width))


def _resize(builder: Any, value: Any, llvm_type: Any) -> Any:
    if value.type.width < llvm_type.width:
        return builder.zext(value, llvm_type)
    return builder.trunc(value, llvm_type)


def _element(array: Any) -> Bits:
    return Bits(64 << (array.ndim - 1))


def address(context: Any, builder: Any, array: Any, value: Any, element: Any, index: Any) -> Any:
    """For intrinsics: a pointer to `array[index]`, with the array's data taken as `element`s."""
    data = context.make_array(array)(context, builder, value).data
    return builder.gep(builder.bitcast(data, element.as_pointer()), [index])


def set_address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """For intrinsics whose arguments start with an array and an index: a pointer to that set."""
    array = signature.args[0]
    return address(context, builder, array, args[0], ir.IntType(_element(array).width), args[1])


def splat(builder: Any, scalar: Any, count: int) -> Any:
    """For intrinsics: a vector with the scalar in each of its lanes."""
    first = builder.insert_element(ir.VectorType(scalar.type, count)(None), scalar, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, count)(None))


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """`load(array, index)`: one set of the array."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(set_address(context, builder, signature, args), align=8)

    return _element(array)(array, types.intp), code


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """`store(array, index, set)`."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], set_address(context, builder, signature, args), align=8)
        return context.get_dummy_value()

    return types.void(array, types.intp, _element(array)), code


def _function(returns: Callable[[Bits], Any], build: Callable[[Any, Any], Any]) -> Any:
    """A kernel function of one set."""

    def typer(_: Any, bits: Any) -> Any:
        return returns(bits)(bits), lambda _c, builder, _s, args: build(builder, args[0])

    return intrinsic(typer)


def _others(builder: Any, value: Any) -> Any:
    return builder.and_(value, builder.sub(value, value.type(1)))


def _lowest(builder: Any, value: Any) -> Any:
    return _resize(builder, builder.cttz(value, ir.IntType(1)(0)), _WORD)


some = _function(lambda _: types.boolean, lambda b, v: b.icmp_unsigned("!=", v, v.type(0)))
"""`some(set)`: whether it has a member."""
size = _function(lambda _: types.int64, lambda b, v: _resize(b, b.ctpop(v), _WORD))
"""`size(set)`: the number of members."""
lowest = _function(lambda _: types.int64, _lowest)
"""`lowest(set)`: the position of the lowest bit."""
others = _function(lambda bits: bits, _others)
"""`others(set)`: the set without its lowest bit."""


def _binary(operators: Sequence[Any], instruction: str) -> None:
    for op in operators:
        type_callable(op)(lambda _: lambda a, b: a if isinstance(a, Bits) and a == b else None)
        lower_builtin(op, Bits, Bits)(lambda _c, b, _s, args: getattr(b, instruction)(*args))


def _shift(op: Any, instruction: str) -> None:
    def code(_c: Any, builder: Any, _s: Any, args: Any) -> Any:
        # Knowing that a shift stays under one word lets LLVM do it without branches.
        places = builder.and_(_resize(builder, args[1], args[0].type), args[0].type(63))
        return getattr(builder, instruction)(args[0], places)

    type_callable(op)(lambda _: lambda a, b: a if isinstance(a, Bits) else None)
    lower_builtin(op, Bits, types.Integer)(code)


def _comparison(op: Any, symbol: str) -> None:
    type_callable(op)(
        lambda _: lambda a, b: types.boolean if isinstance(a, Bits) and a == b else None
    )
    lower_builtin(op, Bits, Bits)(lambda _c, b, _s, args: b.icmp_unsigned(symbol, *args))


_binary([operator.and_, operator.iand], "and_")
_binary([operator.or_, operator.ior], "or_")
_binary([operator.xor, operator.ixor], "xor")
_shift(operator.lshift, "shl")
_shift(operator.rshift, "lshr")
_comparison(operator.eq, "==")
_comparison(operator.ne, "!=")
type_callable(operator.invert)(lambda _: lambda a: a if isinstance(a, Bits) else None)
lower_builtin(operator.invert, Bits)(lambda _c, builder, _s, args: builder.not_(args[0]))
