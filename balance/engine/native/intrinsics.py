"""The compiled twins of `engine.primitives`."""

from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, errors
from numba.extending import intrinsic, models, register_model

from balance.engine import primitives, records
from balance.engine.native.lowering import (
    BYTES,
    WORD,
    Access,
    LensType,
    RecordType,
    RowType,
    make_row,
    raise_unless,
    require_writable,
    set_length,
)

WHOLE = types.int64


class ClassType(types.Dummy):
    """A record class named in compiled code."""

    def __init__(self, kind: type) -> None:
        self.kind = kind
        super().__init__(f"type[{kind.__name__}]")

    @property
    def key(self) -> type:
        return self.kind


register_model(ClassType)(models.OpaqueModel)


@intrinsic
def _mix(_typing: Any, _key: Any, _counter: Any) -> Any:
    def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        step = builder.mul(builder.add(args[1], WORD(1)), WORD(primitives.MIX_STEP))
        bits = builder.add(args[0], step)
        for shift, factor in primitives.MIX_ROUNDS:
            bits = builder.mul(builder.xor(bits, builder.lshr(bits, WORD(shift))), WORD(factor))
        bits = builder.xor(bits, builder.lshr(bits, WORD(primitives.MIX_LAST_SHIFT)))
        return builder.lshr(bits, WORD(1))

    return WHOLE(WHOLE, WHOLE), emit


@intrinsic(prefer_literal=True)
def _name_key(_typing: Any, name: Any) -> Any:
    if not isinstance(name, types.StringLiteral):
        raise errors.TypingError("a card's name must be written out in quotes")
    return WHOLE(name), lambda *_: WORD(primitives.name_key(name.literal_value))


def _stack_row(kind: type, cleared: bool) -> Any:
    @intrinsic(prefer_literal=True)
    def stack_row(_typing: Any, length: Any) -> Any:
        if not isinstance(length, types.IntegerLiteral):
            raise errors.TypingError("a scratch row's length must be one number or named constant")
        count = int(length.literal_value)

        def emit(_context: Any, builder: Any, _sig: Any, _args: Any) -> Any:
            with builder.goto_entry_block():
                start = builder.bitcast(builder.alloca(ir.ArrayType(WORD, count)), BYTES)
            if cleared:
                cgutils.memset(builder, start, WORD(8 * count), 0)
            return make_row(builder, start, WORD(count))

        return RowType(records.NUMBERS[kind], False, Access.WRITE)(length), emit

    return stack_row


def _row_at(kind: type) -> Any:
    @intrinsic
    def row_at(_typing: Any, _address: Any, _length: Any) -> Any:
        def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
            return make_row(builder, builder.inttoptr(args[0], BYTES), args[1])

        return RowType(records.NUMBERS[kind], False, Access.WRITE)(WHOLE, WHOLE), emit

    return row_at


def _record_at(access: Access) -> Any:
    @intrinsic
    def record_at(_typing: Any, kind: Any, _address: Any) -> Any:
        def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
            return builder.inttoptr(args[1], BYTES)

        return RecordType(kind.kind, access)(kind, WHOLE), emit

    return record_at


@intrinsic
def _address_of(_typing: Any, record: Any) -> Any:
    return WHOLE(record), lambda _context, builder, _sig, args: builder.ptrtoint(args[0], WORD)


@intrinsic
def _wipe(_typing: Any, record: Any) -> Any:
    require_writable(record)

    def emit(context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        cgutils.memset(builder, args[0], WORD(record.kind._size), 0)
        return context.get_dummy_value()

    return types.none(record), emit


@intrinsic
def _copy_bytes(_typing: Any, _target: Any, _source: Any, _size: Any) -> Any:
    def emit(context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        target, source = (builder.inttoptr(address, BYTES) for address in args[:2])
        cgutils.raw_memmove(builder, target, source, args[2], 1)
        return context.get_dummy_value()

    return types.none(WHOLE, WHOLE, WHOLE), emit


@intrinsic
def _resize(_typing: Any, cards: Any, _count: Any) -> Any:
    require_writable(cards)

    def emit(context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        room = builder.extract_value(args[0], 1)
        raise_unless(context, builder, builder.icmp_unsigned("<=", args[1], room))
        set_length(builder, *args)
        return context.get_dummy_value()

    return types.none(cards, WHOLE), emit


@intrinsic
def _call(_typing: Any, _function: Any, _first: Any, _second: Any, _third: Any, _last: Any) -> Any:
    def emit(context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        convention, parameters = context.call_conv, [WHOLE] * 4
        shape = convention.get_function_type(WHOLE, parameters)
        function = builder.inttoptr(args[0], shape.as_pointer())
        status, result = convention.call_function(builder, function, WHOLE, parameters, args[1:])
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return WHOLE(*[WHOLE] * 5), emit


@cache
def lens_maker(kind: type) -> Any:
    """What calling a view or move class does in compiled code."""

    @intrinsic
    def make(_typing: Any, rules: Any, table: Any, _word: Any) -> Any:
        def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
            return cgutils.make_anonymous_struct(builder, args)

        return LensType(kind, rules.kind, table.kind)(rules, table, WHOLE), emit

    return make


INTRINSICS: dict[Any, Any] = {
    primitives.mix: _mix,
    primitives.name_key: _name_key,
    primitives.scratch: _stack_row(records.Wide, cleared=True),
    primitives.scratch_floats: _stack_row(float, cleared=True),
    primitives.uncleared: _stack_row(records.Wide, cleared=False),
    primitives.address_of: _address_of,
    primitives.record_at: _record_at(Access.WRITE),
    primitives.constant_at: _record_at(Access.CONSTANT),
    primitives.ints_at: _row_at(records.Wide),
    primitives.floats_at: _row_at(float),
    primitives.wipe: _wipe,
    primitives.copy_bytes: _copy_bytes,
    primitives.call: _call,
    records.resize: _resize,
}
