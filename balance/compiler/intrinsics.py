"""The compiled forms of `kit.core.primitives`."""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

from balance.compiler.lowering import (
    BYTES,
    WHOLE,
    WORD,
    Access,
    RecordType,
    RowType,
    make_row,
    raise_unless,
    require_writable,
    set_length,
)
from balance.compiler.numba_adapter import cgutils, refusal
from balance.kit import kept_piles
from balance.kit.core import primitives, records, rows, shapes

_WORTH_SKIPPING = 512
_LARGE_SCRATCH = 256


class ClassType(types.Dummy):
    """A record class named in compiled code."""

    def __init__(self, kind: type) -> None:
        self.kind, self.made_from = kind, (kind,)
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
        raise refusal("a card's name must be written out in quotes")
    return WHOLE(name), lambda *_: WORD(primitives.name_key(name.literal_value))


@intrinsic
def _rarely(_typing: Any, condition: Any) -> Any:
    def emit(context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        holds = context.cast(builder, args[0], condition, types.boolean)
        shape = ir.FunctionType(holds.type, [holds.type] * 2)
        expect = cgutils.get_or_insert_function(builder.module, shape, "llvm.expect.i1")
        return builder.call(expect, [holds, cgutils.false_bit])

    return types.boolean(condition), emit


def _on_stack(builder: Any, words: int, cleared: bool) -> Any:
    with builder.goto_entry_block():
        start = builder.bitcast(builder.alloca(ir.ArrayType(WORD, words)), BYTES)
    if words > _LARGE_SCRATCH:
        # Such work is long or rare, and inlined it would crowd its caller's registers.
        builder.function.attributes.add("noinline")
    if cleared:
        cgutils.memset(builder, start, WORD(8 * words), 0)
    return start


def _stack_row(kind: type, cleared: bool) -> Any:
    @intrinsic(prefer_literal=True)
    def stack_row(_typing: Any, length: Any) -> Any:
        if not isinstance(length, types.IntegerLiteral):
            raise refusal("a scratch row's length must be one number or named constant")
        count = int(length.literal_value)

        def emit(_context: Any, builder: Any, _sig: Any, _args: Any) -> Any:
            return make_row(builder, _on_stack(builder, count, cleared), WORD(count))

        return RowType(shapes.NUMBERS[kind], False, Access.WRITE)(length), emit

    return stack_row


def _row_at(kind: type) -> Any:
    @intrinsic
    def row_at(_typing: Any, _address: Any, _length: Any) -> Any:
        def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
            return make_row(builder, builder.inttoptr(args[0], BYTES), args[1])

        return RowType(shapes.NUMBERS[kind], False, Access.WRITE)(WHOLE, WHOLE), emit

    return row_at


@intrinsic
def _float_at(_typing: Any, _address: Any) -> Any:
    def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        return builder.load(builder.inttoptr(args[0], ir.DoubleType().as_pointer()))

    return types.float64(WHOLE), emit


def _record_at(access: Access) -> Any:
    @intrinsic
    def record_at(_typing: Any, kind: Any, _address: Any) -> Any:
        if access == Access.CONSTANT:
            try:
                primitives.require_constant(kind.kind)
            except TypeError as error:
                raise refusal(str(error)) from None

        def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
            return builder.inttoptr(args[1], BYTES)

        return RecordType(kind.kind, access)(kind, WHOLE), emit

    return record_at


@intrinsic
def _existing_record(_typing: Any, kind: Any, _address: Any) -> Any:
    def emit(context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        raise_unless(context, builder, cgutils.is_not_null(builder, args[1]))
        return builder.inttoptr(args[1], BYTES)

    return RecordType(kind.kind, Access.WRITE)(kind, WHOLE), emit


@intrinsic
def _local(_typing: Any, kind: Any) -> Any:
    def emit(_context: Any, builder: Any, _sig: Any, _args: Any) -> Any:
        return _on_stack(builder, kind.kind._size // 8, cleared=True)

    return RecordType(kind.kind, Access.WRITE)(kind), emit


@intrinsic
def _wrapped(_typing: Any, _bits: Any) -> Any:
    return WHOLE(WHOLE), lambda _context, _builder, _sig, args: args[0]


@intrinsic
def _address_of(_typing: Any, record: Any) -> Any:
    def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        start = builder.extract_value(args[0], 0) if isinstance(record, RowType) else args[0]
        return builder.ptrtoint(start, WORD)

    return WHOLE(record), emit


def _unread_spans(shape: shapes.Shape, start: int) -> Iterator[tuple[int, int]]:
    """The start and end of each large stretch of memory that a new game does not read."""
    if shape.size < _WORTH_SKIPPING or isinstance(shape, shapes.Number):
        return
    if isinstance(shape, shapes.Nested):
        for part in shape.record._fields.values():
            yield from _unread_spans(part.shape, start + part.offset)
    elif shape.counted:
        yield (
            start + shapes.PILE_HEADER,
            start + shapes.PILE_HEADER + shape.length * shape.item.size,
        )
        if shape.keeper and shape.keeper.wiped_bytes:
            yield start + shape.tail_offset + shape.keeper.wiped_bytes, start + shape.size
    elif shape.item.size >= _WORTH_SKIPPING:
        for index in range(shape.length):
            yield from _unread_spans(shape.item, start + index * shape.item.size)


@intrinsic
def _slots_of(_typing: Any, cards: Any) -> Any:
    def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        start = builder.gep(builder.extract_value(args[0], 0), [WORD(shapes.PILE_HEADER)])
        return make_row(builder, start, builder.extract_value(args[0], 1))

    return RowType(cards.item, False, cards.access)(cards), emit


@intrinsic
def _tail_of(_typing: Any, cards: Any) -> Any:
    def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        start, room = (builder.extract_value(args[0], part) for part in (0, 1))
        end = builder.add(builder.mul(room, WORD(cards.item.size)), WORD(shapes.PILE_HEADER))
        step = shapes.TAIL_ALIGNMENT
        offset = builder.and_(builder.add(end, WORD(step - 1)), WORD(-step))
        return builder.gep(start, [offset], inbounds=True)

    return RecordType(cards.kind.Tail, cards.access)(cards), emit


@intrinsic
def _start_of(_typing: Any, values: Any, like: Any) -> Any:
    wanted = like.kind.values.shape
    if values.access != Access.CONSTANT or values.counted or values.item != wanted.item:
        raise refusal(kept_piles.NOT_OF_THE_RULES.format(like.kind.__doc__))

    def emit(context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        start, length = (builder.extract_value(args[0], part) for part in (0, 1))
        raise_unless(context, builder, builder.icmp_signed("==", length, WORD(wanted.length)))
        return builder.ptrtoint(start, WORD)

    return WHOLE(values, like), emit


@intrinsic
def _as_plain_pile(_typing: Any, cards: Any) -> Any:
    plain = RowType(cards.item, True, cards.access)
    return plain(cards), lambda _context, _builder, _sig, args: args[0]


def _read_only(kind: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        return types.Tuple([*map(_read_only, kind)])
    if isinstance(kind, RecordType) and kind.access == Access.WRITE:
        return RecordType(kind.kind, Access.READ)
    if isinstance(kind, RowType) and kind.access == Access.WRITE:
        keeper = kind.kind if issubclass(kind.kind, kept_piles.KeptPile) else None
        return RowType(kind.item, kind.counted, Access.READ, keeper)
    return kind


@intrinsic
def _frozen(_typing: Any, value: Any) -> Any:
    """Of a record, or of a tuple of anything."""

    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        if not isinstance(value, types.BaseTuple):
            return args[0]
        context.nrt.incref(builder, value, args[0])
        return context.make_tuple(builder, sig.return_type, cgutils.unpack_tuple(builder, args[0]))

    return _read_only(value)(value), emit


@intrinsic
def _thawed(_typing: Any, record: Any) -> Any:
    writable = RecordType(record.kind, Access.WRITE)
    return writable(record), lambda _context, _builder, _sig, args: args[0]


def _require_alike(target: Any, source: Any) -> None:
    require_writable(target)
    if target.kind is not source.kind:
        raise refusal(primitives.UNLIKE_RECORDS)


@intrinsic
def _assign(_typing: Any, target: Any, source: Any) -> Any:
    _require_alike(target, source)

    def emit(context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        cgutils.raw_memmove(builder, *args, WORD(target.kind._size), 1)
        return context.get_dummy_value()

    return types.none(target, source), emit


@intrinsic
def _swap(_typing: Any, one: Any, other: Any) -> Any:
    _require_alike(one, other)
    require_writable(other)

    def emit(context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        spare, size = _on_stack(builder, one.kind._size // 8, cleared=False), WORD(one.kind._size)
        for target, source in ((spare, args[0]), args, (args[1], spare)):
            cgutils.raw_memmove(builder, target, source, size, 1)
        return context.get_dummy_value()

    return types.none(one, other), emit


@intrinsic
def _wipe(_typing: Any, record: Any) -> Any:
    require_writable(record)

    def emit(context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        start, size = 0, record.kind._size
        for stop, resume in [*_unread_spans(shapes.Nested(record.kind), 0), (size, size)]:
            cgutils.memset(builder, builder.gep(args[0], [WORD(start)]), WORD(stop - start), 0)
            start = resume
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
        convention = context.call_conv
        shape = convention.get_function_type(WHOLE, [WHOLE] * 4)
        with builder.goto_entry_block():
            result = builder.alloca(WORD)
        # The callee reports an exception straight to our own caller.
        arguments = [result, builder.function.args[1], *args[1:]]
        status = builder.call(builder.inttoptr(args[0], shape.as_pointer()), arguments)
        with cgutils.if_unlikely(builder, cgutils.is_true(builder, status)):
            builder.ret(status)
        return builder.load(result)

    return WHOLE(*[WHOLE] * 5), emit


COMPILED_FORMS: dict[Any, Any] = {
    records.frozen: _frozen,
    primitives.thawed: _thawed,
    kept_piles.tail_of: _tail_of,
    kept_piles.start_of: _start_of,
    rows.as_plain_pile: _as_plain_pile,
    primitives.assign: _assign,
    primitives.swap: _swap,
    primitives.record_or_blank: _existing_record,
    rows.slots_of: _slots_of,
    primitives.mix: _mix,
    primitives.local: _local,
    primitives.name_key: _name_key,
    primitives.rarely: _rarely,
    primitives.scratch: _stack_row(shapes.Wide, cleared=True),
    primitives.scratch_floats: _stack_row(float, cleared=True),
    primitives.uncleared: _stack_row(shapes.Wide, cleared=False),
    primitives.address_of: _address_of,
    primitives.record_at: _record_at(Access.WRITE),
    primitives.readable_at: _record_at(Access.READ),
    primitives.wrapped: _wrapped,
    primitives.constant_at: _record_at(Access.CONSTANT),
    primitives.ints_at: _row_at(shapes.Wide),
    primitives.floats_at: _row_at(float),
    primitives.float_at: _float_at,
    primitives.wipe: _wipe,
    primitives.copy_bytes: _copy_bytes,
    primitives.call: _call,
    rows.resize: _resize,
}
