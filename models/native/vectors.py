"""Vector instructions for the beam's kernel: sets of cells, and one layer of a neural network.

`Lanes` is a set stored just as in `bits`, but held as a vector of 64-bit words. The beam works on
dozens of wide sets at once, and as vectors they take one register each instead of four.

In a kernel a set has `& | ^ ~`, `<<` and `>>` by 1 to 63 places, and the functions below.
numba's cache doesn't watch this file: after changing it, delete `__pycache__` beside it.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from cubeworks.models.native.bits import address, splat

UNITS = 32
"""The width of the layer that `network` computes."""

_WORD, _INDEX, _FLOAT = ir.IntType(64), ir.IntType(32), ir.FloatType()


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, words: int) -> None:
        self.words = words
        super().__init__(f"Lanes{words}")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Lanes) -> None:
        super().__init__(manager, numba_type, ir.VectorType(_WORD, numba_type.words))


def _element(array: Any) -> Lanes:
    return Lanes(1 << (array.ndim - 1))


def _shuffle(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INDEX, len(lanes))(lanes))


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """`load(array, index)`: one set of the array."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        return builder.load(address(context, builder, array, args[0], vector, args[1]), align=8)

    return _element(array)(array, types.intp), code


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """`store(array, index, set)`."""

    def code(context: Any, builder: Any, _s: Any, args: Any) -> Any:
        pointer = address(context, builder, array, args[0], args[2].type, args[1])
        builder.store(args[2], pointer, align=8)
        return context.get_dummy_value()

    return types.void(array, types.intp, _element(array)), code


@intrinsic
def some(_: Any, cells: Any) -> Any:
    """`some(set)`: whether it has a member."""

    def code(_c: Any, builder: Any, _s: Any, args: Any) -> Any:
        whole = ir.IntType(64 * cells.words)
        return builder.icmp_unsigned("!=", builder.bitcast(args[0], whole), whole(0))

    return types.boolean(cells), code


@intrinsic
def word(_: Any, array: Any, index: Any, which: Any) -> Any:
    """`word(array, index, which)`: 64 bits of one set of the array, as a plain integer."""

    def code(context: Any, builder: Any, _s: Any, args: Any) -> Any:
        position = builder.add(builder.mul(args[1], _WORD(_element(array).words)), args[2])
        return builder.load(address(context, builder, array, args[0], _WORD, position))

    return types.uint64(array, types.intp, types.intp), code


@intrinsic
def network(_: Any, weights: Any, inputs: Any, count: Any) -> Any:
    """`network(weights, inputs, count)`: the output of a net with one hidden layer.

    `weights` has `UNITS` columns of `float32`, and a row for each of the `count` inputs. Three more
    rows follow: the units' biases, their lowest values, and their weights in the output.
    """
    size = count.literal_value if isinstance(count, types.IntegerLiteral) else None
    if size is None:
        return None

    def code(context: Any, builder: Any, _s: Any, args: Any) -> Any:
        vector = ir.VectorType(_FLOAT, UNITS)
        multiply_add = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(vector, [vector] * 3), f"llvm.fmuladd.v{UNITS}f32"
        )

        def read(array: Any, value: Any, element: Any, index: int) -> Any:
            pointer = address(context, builder, array, value, element, _WORD(index))
            return builder.load(pointer, align=4)

        *rows, bias, floor, output = (read(weights, args[0], vector, i) for i in range(size + 3))
        sums = [bias, vector(None)]  # two, so that one needn't wait for the other
        for i, row in enumerate(rows):
            value = splat(builder, read(inputs, args[1], _FLOAT, i), UNITS)
            sums[i % 2] = builder.call(multiply_add, [row, value, sums[i % 2]])
        units = builder.fadd(*sums)
        units = builder.select(builder.fcmp_ordered(">", units, floor), units, floor)
        terms = builder.fmul(units, output)
        while half := terms.type.count // 2:
            low = _shuffle(builder, terms, terms, list(range(half)))
            terms = builder.fadd(low, _shuffle(builder, terms, terms, list(range(half, 2 * half))))
        return builder.extract_element(terms, _INDEX(0))

    return types.float32(weights, inputs, count), code


def _binary(operators: list[Any], instruction: str) -> None:
    for op in operators:
        type_callable(op)(lambda _: lambda a, b: a if isinstance(a, Lanes) and a == b else None)
        lower_builtin(op, Lanes, Lanes)(lambda _c, b, _s, args: getattr(b, instruction)(*args))


def _shift(op: Any, within: str, across: str, neighbour: int) -> None:
    """Each word shifts, and takes in the bits that fall out of its neighbour."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value, count = args[0], args[0].type.count
        places = context.cast(builder, args[1], signature.args[1], types.int64)
        lanes = [i + neighbour if 0 <= i + neighbour < count else count for i in range(count)]
        beside = _shuffle(builder, value, value.type(None), lanes)
        rest = builder.sub(_WORD(64), places)
        return builder.or_(
            getattr(builder, within)(value, splat(builder, places, count)),
            getattr(builder, across)(beside, splat(builder, rest, count)),
        )

    type_callable(op)(lambda _: lambda a, b: a if isinstance(a, Lanes) else None)
    lower_builtin(op, Lanes, types.Integer)(code)


def _invert(_c: Any, builder: Any, _s: Any, args: Any) -> Any:
    return builder.xor(args[0], splat(builder, _WORD(-1), args[0].type.count))


_binary([operator.and_, operator.iand], "and_")
_binary([operator.or_, operator.ior], "or_")
_binary([operator.xor, operator.ixor], "xor")
_shift(operator.lshift, "shl", "lshr", -1)
_shift(operator.rshift, "lshr", "shl", 1)
type_callable(operator.invert)(lambda _: lambda a: a if isinstance(a, Lanes) else None)
lower_builtin(operator.invert, Lanes)(_invert)
