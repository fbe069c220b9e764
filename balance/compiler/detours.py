"""Calls that fail, stop halfway or lead back to their caller."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from balance.compiler.calls import build, call_apart, widened
from balance.compiler.numba_adapter import cgutils
from balance.kit.core import primitives

_STOPPED = ir.IntType(32)(-16)
"""A status that Numba does not use, and hands up as it does an error."""


def _status_of(context: Any, builder: Any, helper: Any, arguments: Any, value: Any) -> Any:
    given = tuple(map(widened, arguments))
    description, _ = build(helper.function, given)
    return context.call_internal_no_propagate(
        builder, description, description.restype(*given), cgutils.unpack_tuple(builder, value)
    )


def _built(helper: Any, arguments: Any) -> Any:
    """Translated while its caller is typed, so that a refusal names the right line."""
    given = types.Tuple([*map(widened, arguments)])
    build(helper.function, tuple(given))
    return given


@intrinsic
def _attempt(_typing: Any, helper: Any, arguments: Any, _otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        status, result = _status_of(context, builder, helper, sig.args[1], args[1])
        return builder.select(status.is_error, args[2], result)

    return types.int64(helper, _built(helper, arguments), types.int64), emit


@intrinsic
def _stop(_typing: Any) -> Any:
    def emit(context: Any, builder: Any, _sig: Any, _args: Any) -> Any:
        with builder.if_then(cgutils.true_bit):
            builder.ret(_STOPPED)
        return context.get_dummy_value()

    return types.none(), emit


def _hand_up(context: Any, builder: Any, status: Any, condition: Any) -> Any:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_status_propagate(builder, status)
    return context.get_dummy_value()


@intrinsic
def _until_stopped(_typing: Any, helper: Any, arguments: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        status, _ = _status_of(context, builder, helper, sig.args[1], args[1])
        is_other = builder.icmp_signed("!=", status.code, _STOPPED)
        return _hand_up(context, builder, status, builder.and_(status.is_error, is_other))

    return types.none(helper, _built(helper, arguments)), emit


@intrinsic
def _call_with(_typing: Any, helper: Any, arguments: Any, last: Any) -> Any:
    given = _built(helper, [*arguments, *[last] * (last != types.none)])

    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        values = [*cgutils.unpack_tuple(builder, args[1]), args[2]][: len(given)]
        together = context.make_tuple(builder, given, values)
        status, _ = _status_of(context, builder, helper, given, together)
        return _hand_up(context, builder, status, status.is_error)

    return types.none(helper, arguments, widened(last)), emit


@intrinsic
def _apart(_typing: Any, helper: Any, arguments: Any) -> Any:
    """Calls another routine, which may not have been translated yet."""
    given = types.Tuple([*map(widened, arguments)])

    def emit(context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        shape = context.call_conv.get_function_type(types.none, tuple(given))
        symbol = call_apart(helper.function, tuple(given))
        callee = cgutils.get_or_insert_function(builder.module, shape, symbol)
        values = cgutils.unpack_tuple(builder, args[1])
        status, _ = context.call_conv.call_function(
            builder, callee, types.none, tuple(given), values, attrs=["noinline"]
        )
        return _hand_up(context, builder, status, status.is_error)

    return types.none(helper, given), emit


COMPILED_FORMS: dict[Any, Any] = {
    primitives.attempt: _attempt,
    primitives.stop: _stop,
    primitives.until_stopped: _until_stopped,
    primitives.call_with: _call_with,
    primitives.apart: _apart,
}
