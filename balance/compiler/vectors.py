"""The compiled forms of `kit.core.vectors`."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

from balance.compiler.lowering import COUNT, WHOLE, WORD, write_lanes
from balance.kit.core import vectors
from balance.kit.core.vectors import UNITS

_SINGLE, _DOUBLE = ir.FloatType(), ir.DoubleType()
_LANES = ir.VectorType(_SINGLE, UNITS)


class _VectorType(types.Type):
    made_from = ()

    def __init__(self) -> None:
        super().__init__("Vector")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, fe_type: Any) -> None:
        super().__init__(manager, fe_type, _LANES)


_VECTOR = _VectorType()


def _picked(builder: Any, lanes: Any, places: Any) -> Any:
    return builder.shuffle_vector(lanes, lanes, ir.VectorType(COUNT, len(places))(list(places)))


@intrinsic
def _zeros(_typing: Any) -> Any:
    return _VECTOR(), lambda *_: _LANES(None)


@intrinsic
def _vector_at(_typing: Any, _address: Any) -> Any:
    def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        return builder.load(builder.inttoptr(args[0], _LANES.as_pointer()), align=4)

    return _VECTOR(WHOLE), emit


@intrinsic
def _store_vector(_typing: Any, _address: Any, _vector: Any) -> Any:
    def emit(context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        builder.store(args[1], builder.inttoptr(args[0], _LANES.as_pointer()), align=4)
        return context.get_dummy_value()

    return types.none(WHOLE, _VECTOR), emit


@intrinsic
def _plus(_typing: Any, _vector: Any, _other: Any, _times: Any) -> Any:
    def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        first = builder.insert_element(_LANES(None), builder.fptrunc(args[2], _SINGLE), WORD(0))
        return builder.fadd(args[0], builder.fmul(args[1], _picked(builder, first, [0] * UNITS)))

    return _VECTOR(_VECTOR, _VECTOR, types.float64), emit


@intrinsic
def _where_positive(_typing: Any, _vector: Any, _gate: Any) -> Any:
    def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        is_open = builder.fcmp_ordered(">", args[1], _LANES(None))
        return builder.select(is_open, args[0], _LANES(None))

    return _VECTOR(_VECTOR, _VECTOR), emit


@intrinsic
def _dot(_typing: Any, _vector: Any, _other: Any) -> Any:
    def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        terms = builder.fmul(*args)
        while half := terms.type.count // 2:
            low, high = (_picked(builder, terms, range(at, at + half)) for at in (0, half))
            terms = builder.fadd(low, high)
        return builder.fpext(builder.extract_element(terms, WORD(0)), _DOUBLE)

    return types.float64(_VECTOR, _VECTOR), emit


@intrinsic
def _unpack(_typing: Any, _vector: Any, numbers: Any) -> Any:
    def emit(context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        wide = builder.fpext(args[0], ir.VectorType(_DOUBLE, UNITS))
        write_lanes(context, builder, numbers, args[1], WORD(0), wide)
        places = builder.fcmp_unordered("!=", args[0], _LANES(None))
        return builder.zext(builder.bitcast(places, ir.IntType(UNITS)), WORD)

    return WHOLE(_VECTOR, numbers), emit


COMPILED_FORMS: dict[Any, Any] = {
    vectors.zeros: _zeros,
    vectors.vector_at: _vector_at,
    vectors.store_vector: _store_vector,
    vectors.plus: _plus,
    vectors.where_positive: _where_positive,
    vectors.dot: _dot,
    vectors.unpack: _unpack,
}
