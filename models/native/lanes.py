"""Several sets of cells side by side in one vector register, for numba kernels.

`Lanes` takes the operators of `bits.Bits` and applies them to each lane. Sets wider than a word
gain nothing from that, so for those `load_lanes` gives a single plain set, and the functions here
take either. numba's cache doesn't watch this file: after changing it, delete `__pycache__`.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model

from cubeworks.models.native.bits import Bits, set_address, splat

MOST_LANES = 8
"""One AVX-512 register. On other processors LLVM splits it into the registers that they have."""


class Lanes(Bits):
    def __init__(self) -> None:
        super().__init__(64)
        self.name = f"Lanes{MOST_LANES}"


_VECTOR = ir.VectorType(ir.IntType(64), MOST_LANES)


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Lanes) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _lanes_of(array: Any) -> Bits:
    return Lanes() if array.ndim == 1 else Bits(64 << (array.ndim - 1))


def _pointer(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """The address of `array[index]`, as a pointer to lanes."""
    lanes = context.get_value_type(_lanes_of(signature.args[0]))
    return builder.bitcast(set_address(context, builder, signature, args), lanes.as_pointer())


@intrinsic
def lane_count(_: Any, array: Any) -> Any:
    """`lane_count(array)`: how many of its sets are handled at a time."""
    count = MOST_LANES if array.ndim == 1 else 1
    return types.intp(array), lambda context, *_: context.get_constant(types.intp, count)


@intrinsic
def load_lanes(_: Any, array: Any, index: Any) -> Any:
    """`load_lanes(array, index)`: the sets from that index on."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, args), align=8)

    return _lanes_of(array)(array, types.intp), code


@intrinsic
def store_lanes(_: Any, array: Any, index: Any, value: Any) -> Any:
    """`store_lanes(array, index, lanes)`."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _pointer(context, builder, signature, args), align=8)
        return context.get_dummy_value()

    return types.void(array, types.intp, _lanes_of(array)), code


@intrinsic
def spread(_: Any, array: Any, index: Any) -> Any:
    """`spread(array, index)`: that one set in every lane."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = builder.load(set_address(context, builder, signature, args), align=8)
        return splat(builder, value, MOST_LANES) if array.ndim == 1 else value

    return _lanes_of(array)(array, types.intp), code


def _flags(builder: Any, value: Any) -> Any:
    return builder.icmp_unsigned("!=", value, value.type(None))


def _any_lane(builder: Any, value: Any) -> Any:
    flags = _flags(builder, value)
    if value.type == _VECTOR:
        return _flags(builder, builder.bitcast(flags, ir.IntType(MOST_LANES)))
    return flags


def _function(build: Callable[[Any, Any], Any], returns: Any = None) -> Any:
    def typer(_: Any, lanes: Any) -> Any:
        return (returns or lanes)(lanes), lambda _c, builder, _s, args: build(builder, args[0])

    return intrinsic(typer)


any_lane = _function(_any_lane, types.boolean)
"""`any_lane(lanes)`: whether any of the sets has a member."""
where = _function(lambda builder, value: builder.sext(_flags(builder, value), value.type))
"""`where(lanes)`: every cell in the lanes that have a member, and none in the others."""
surplus = _function(lambda builder, value: builder.and_(value, builder.sub(value, value.type(1))))
"""`surplus(lanes)`: each set without its lowest member."""


def _shift(op: Any, instruction: str) -> None:
    @lower_builtin(op, Lanes, types.Integer)
    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        places = context.cast(builder, args[1], signature.args[1], types.uint64)
        return getattr(builder, instruction)(args[0], splat(builder, places, MOST_LANES))


_shift(operator.lshift, "shl")
_shift(operator.rshift, "lshr")
