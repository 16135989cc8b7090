"""A small neural network in vector instructions, for the beam's kernel."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from cubeworks.models.native.bits import address, shuffle, splat

UNITS = 32
"""The width of the layer that `network` computes."""

_WORD, _INDEX, _FLOAT = ir.IntType(64), ir.IntType(32), ir.FloatType()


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
        multiply_add = builder.module.declare_intrinsic(
            f"llvm.fmuladd.v{UNITS}f32", fnty=ir.FunctionType(vector, [vector] * 3)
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
            low = shuffle(builder, terms, range(half))
            terms = builder.fadd(low, shuffle(builder, terms, range(half, 2 * half)))
        return builder.extract_element(terms, _INDEX(0))

    return types.float32(weights, inputs, count), code
