"""Numba types for records, rows and views: each access is one address sum and one load."""

import ctypes
import operator
from enum import IntEnum
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, lower_setattr_generic, models, register_model

from balance.compiler.numba_adapter import (
    AbstractTemplate,
    RefType,
    cgutils,
    fail,
    infer_global,
    iternext_impl,
    refusal,
    signature,
    type_number,
)
from balance.compiler.word_types import ChosenType, WordType
from balance.kit.core.rows import LANES, READ_ONLY, Pile, Row
from balance.kit.core.shapes import PILE_HEADER, Many, Nested, Number, Shape
from balance.kit.core.small_set import SmallSet
from balance.kit.kept_piles import ONLY_BY_METHODS, KeptPile

WHOLE = types.int64
WORD, COUNT, BYTES = ir.IntType(64), ir.IntType(32), ir.IntType(8).as_pointer()


class Access(IntEnum):
    WRITE = 0
    READ = 1
    CONSTANT = 2


class Reference(types.Type):
    """Points at part of a game. `kind` is the Python class whose members it offers."""

    kind: type
    made_from: tuple[Any, ...]
    """What its class was called with. A type that has this can be stored in the cache."""
    access: Access = Access.READ

    @property
    def key(self) -> Any:
        return self.made_from

    @property
    def mangling_args(self) -> Any:
        return "Reference", (type_number(self),)


class RecordType(Reference):
    def __init__(self, kind: type, access: Access) -> None:
        self.kind, self.access, self.made_from = kind, access, (kind, access)
        super().__init__(kind.__name__)


class RowType(Reference, types.IterableType):
    """The length travels with the value, so that one function serves piles of any size."""

    def __init__(
        self, item: Shape, counted: bool, access: Access, keeper: Any = None, labels: Any = None
    ) -> None:
        self.item, self.counted, self.access, self.labels = item, counted, access, labels
        self.kind = keeper or (Pile if counted else Row)
        self.made_from = item, counted, access, keeper, labels
        super().__init__(self.kind.__name__)

    @property
    def dtype(self) -> Any:
        return type_of(self.item, self.access)

    @property
    def iterator_type(self) -> Any:
        return RowIteratorType(self)


class RowIteratorType(types.SimpleIteratorType):
    def __init__(self, row: RowType) -> None:
        self.row = row
        super().__init__(f"iter({row}#{type_number(row)})", row.dtype)


class _MembersType(types.SimpleIteratorType):
    made_from = ()

    def __init__(self) -> None:
        super().__init__("members", WHOLE)


class SetType(Reference, types.IterableType):
    def __init__(self) -> None:
        self.kind, self.made_from = SmallSet, ()
        super().__init__(SmallSet.__name__)

    @property
    def iterator_type(self) -> Any:
        return _MembersType()


SET = SetType()


@register_model(SetType)
class _SetModel(models.PrimitiveModel):
    def __init__(self, manager: Any, fe_type: Any) -> None:
        super().__init__(manager, fe_type, WORD)


class ReaderType(Reference):
    def __init__(self, kind: type, rules: type, table: type) -> None:
        self.kind, self.made_from = kind, (kind, rules, table)
        self.parts = {
            "_rules": RecordType(rules, Access.CONSTANT),
            "_table": RecordType(table, Access.READ),
            "_word": types.int64,
        }
        super().__init__(kind.__name__)


@register_model(RecordType)
class _RecordModel(models.PrimitiveModel):
    def __init__(self, manager: Any, fe_type: Any) -> None:
        super().__init__(manager, fe_type, BYTES)


@register_model(RowType)
class _RowModel(models.StructModel):
    def __init__(self, manager: Any, fe_type: Any) -> None:
        super().__init__(manager, fe_type, [("start", types.voidptr), ("room", types.int64)])


@register_model(RowIteratorType)
class _RowIteratorModel(models.StructModel):
    def __init__(self, manager: Any, fe_type: Any) -> None:
        position = types.EphemeralPointer(types.int64)
        parts = [("row", fe_type.row), ("length", types.int64), ("position", position)]
        super().__init__(manager, fe_type, parts)


def type_of(shape: Shape, access: Access) -> Any:
    """Every whole number is read as 64 bits, so that arithmetic matches Python's."""
    if isinstance(shape, Nested):
        return RecordType(shape.record, access)
    if isinstance(shape, Many):
        return RowType(shape.item, shape.counted, access, shape.keeper, shape.labels)
    if shape.is_set:
        return SET
    if shape.words is not None:
        return WordType(shape.words)
    special = {ctypes.c_double: types.float64, ctypes.c_bool: types.boolean}
    return special.get(shape.ctype, types.int64)


def _stored_as(number: Number) -> Any:
    return ir.DoubleType() if number.ctype is ctypes.c_double else ir.IntType(8 * number.size)


def _tagged(builder: Any, instruction: Any, tag: str) -> Any:
    """Tell LLVM that accesses with different tags never overlap."""
    module = builder.module
    kind = module.add_metadata([tag, module.add_metadata(["balance"]), WORD(0)])
    instruction.set_metadata("tbaa", module.add_metadata([kind, kind, WORD(0)]))
    return instruction


def _load(builder: Any, address: Any, stored: Any, access: Access, tag: str) -> Any:
    value = builder.load(builder.bitcast(address, stored.as_pointer()))
    return _tagged(builder, value, "constant" if access == Access.CONSTANT else tag)


def _store(builder: Any, address: Any, value: Any, tag: str) -> Any:
    return _tagged(
        builder, builder.store(value, builder.bitcast(address, value.type.as_pointer())), tag
    )


def make_row(builder: Any, start: Any, room: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [start, room])


def read(builder: Any, shape: Shape, access: Access, address: Any, place: str) -> Any:
    if isinstance(shape, Nested):
        return address
    if isinstance(shape, Many):
        return make_row(builder, address, WORD(shape.length))
    value = _load(builder, address, _stored_as(shape), access, f"{place} {shape.ctype.__name__}")
    if shape.ctype is ctypes.c_bool:
        return builder.icmp_unsigned("!=", value, value.type(0))
    return value if shape.ctype is ctypes.c_double else builder.sext(value, WORD)


def _write(
    context: Any, builder: Any, shape: Shape, address: Any, given: Any, value: Any, place: str
) -> None:
    if not isinstance(shape, Number):
        raise refusal("only numbers can be assigned")
    if isinstance(given, types.Float) and shape.ctype is not ctypes.c_double:
        raise refusal("a fraction cannot be stored in a whole-number field")
    value = context.cast(builder, value, given, type_of(shape, Access.WRITE))
    if shape.ctype is ctypes.c_bool:
        value = builder.zext(value, _stored_as(shape))
    elif shape.size < ctypes.sizeof(ctypes.c_int64):
        whole, value = value, builder.trunc(value, _stored_as(shape))
        raise_unless(context, builder, builder.icmp_signed("==", builder.sext(value, WORD), whole))
    _store(builder, address, value, f"{place} {shape.ctype.__name__}")


def require_writable(reference: Reference) -> None:
    if reference.access != Access.WRITE:
        raise refusal(READ_ONLY)


def fields_of(reference: Reference) -> dict[str, Any]:
    return getattr(reference.kind, "_fields", {})


def _field_place(part: Any) -> str:
    return f"field {part.name} at {part.offset}"


def read_field(builder: Any, record: RecordType, value: Any, name: str) -> Any:
    if name in (fixed := getattr(record.kind, "_fixed", {})):
        return WORD(fixed[name])
    part = fields_of(record)[name]
    address = builder.gep(value, [WORD(part.offset)], inbounds=True)
    if part.is_by_seat:
        return make_row(builder, address, read_field(builder, record, value, "_players"))
    return read(builder, part.shape, record.access, address, _field_place(part))


@lower_setattr_generic(Reference)
def _set_field(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    require_writable(sig.args[0])
    if name not in fields_of(sig.args[0]):
        raise refusal(f"{name} is not a field")
    part = fields_of(sig.args[0])[name]
    address = builder.gep(args[0], [WORD(part.offset)], inbounds=True)
    _write(context, builder, part.shape, address, sig.args[1], args[1], _field_place(part))


def raise_unless(context: Any, builder: Any, condition: Any) -> None:
    with builder.if_then(builder.not_(condition), likely=False):
        fail(context, builder)


def length_of(builder: Any, row: RowType, value: Any) -> Any:
    if not row.counted:
        return builder.extract_value(value, 1)
    count = _load(builder, builder.extract_value(value, 0), COUNT, row.access, "count")
    length = builder.zext(count, WORD)
    # `resize` sees to this. Saying so lets LLVM drop the checks that it makes needless.
    builder.assume(builder.icmp_unsigned("<=", length, builder.extract_value(value, 1)))
    return length


def set_length(builder: Any, value: Any, length: Any) -> None:
    _store(builder, builder.extract_value(value, 0), builder.trunc(length, COUNT), "count")


def _item_address(builder: Any, row: RowType, value: Any, index: Any) -> Any:
    offset = builder.mul(index, WORD(row.item.size), flags=("nuw", "nsw"))
    offset = builder.add(offset, WORD(PILE_HEADER * row.counted), flags=("nuw", "nsw"))
    return builder.gep(builder.extract_value(value, 0), [offset], inbounds=True)


def _checked_address(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    row, index, kind = sig.args[0], args[1], sig.args[1]
    if row.labels is not None and isinstance(kind, WordType | ChosenType | types.StringLiteral):
        index, kind = context.cast(builder, index, kind, WordType(row.labels)), WHOLE
    index = context.cast(builder, index, kind, WHOLE)
    raise_unless(
        context, builder, builder.icmp_unsigned("<", index, length_of(builder, row, args[0]))
    )
    return _item_address(builder, row, args[0], index)


def item_at(context: Any, builder: Any, row: RowType, value: Any, index: Any) -> Any:
    return _get_item(context, builder, signature(row.dtype, row, WHOLE), (value, index))


def read_lanes(builder: Any, pile: RowType, value: Any, start: Any) -> Any:
    """`LANES` items at once. Some may lie past the pile's end, for which records leave room."""
    assert isinstance(pile.item, Number)
    address = _item_address(builder, pile, value, start)
    lanes = ir.VectorType(_stored_as(pile.item), LANES)
    loaded = _load(builder, address, lanes, pile.access, f"item {pile.item.ctype.__name__}")
    loaded.align = pile.item.size
    return loaded


def write_lanes(
    context: Any, builder: Any, row: RowType, value: Any, start: Any, lanes: Any
) -> None:
    """Several items at once."""
    assert isinstance(row.item, Number)
    require_writable(row)
    room = builder.sub(length_of(builder, row, value), WORD(lanes.type.count))
    raise_unless(context, builder, builder.icmp_unsigned("<=", start, room))
    address = _item_address(builder, row, value, start)
    _store(builder, address, lanes, f"item {row.item.ctype.__name__}").align = row.item.size


def _type_rows(operation: Any, result: Any) -> None:
    """Declare an operation whose first argument is a row, and whose second, if any, is whole."""

    @infer_global(operation)
    class Template(AbstractTemplate):
        prefer_literal = True

        def generic(self, args: Any, _keywords: Any) -> Any:
            if not args or not isinstance(args[0], RowType):
                return None
            fitting = (types.Integer, types.Boolean, *[types.StringLiteral] * bool(args[0].labels))
            if all(isinstance(each, fitting) for each in args[1:2]):
                return signature(result(args[0]), *args)
            return None


_type_rows(len, lambda _row: types.int64)
_type_rows(operator.getitem, lambda row: row.dtype)
_type_rows(operator.setitem, lambda _row: types.none)
_type_rows(operator.contains, lambda _row: types.boolean)
_type_rows(bool, lambda _row: types.boolean)
_type_rows(operator.not_, lambda _row: types.boolean)


@lower_builtin(len, RowType)
def _len(_context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return length_of(builder, sig.args[0], args[0])


@lower_builtin(bool, RowType)
def _has_items(_context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.icmp_unsigned("!=", length_of(builder, sig.args[0], args[0]), WORD(0))


@lower_builtin(operator.not_, RowType)
def _is_empty(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.not_(_has_items(context, builder, sig, args))


@lower_builtin(operator.getitem, RowType, types.Any)
def _get_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    row = sig.args[0]
    address = _checked_address(context, builder, sig, args)
    return read(builder, row.item, row.access, address, "item")


@lower_builtin(operator.setitem, RowType, types.Any, types.Any)
def _set_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    row = sig.args[0]
    require_writable(row)
    if issubclass(row.kind, KeptPile):
        raise refusal(ONLY_BY_METHODS)
    address = _checked_address(context, builder, sig, args)
    _write(context, builder, row.item, address, sig.args[2], args[2], "item")
    return context.get_dummy_value()


@lower_builtin(operator.contains, RowType, types.Any)
def _contains(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    row = sig.args[0]
    if row.dtype != types.int64:
        raise refusal("`in` needs a row of whole numbers")
    wanted = context.cast(builder, args[1], sig.args[1], types.int64)
    found = cgutils.alloca_once_value(builder, cgutils.false_bit)
    with cgutils.for_range(builder, length_of(builder, row, args[0])) as loop:
        address = _item_address(builder, row, args[0], loop.index)
        item = read(builder, row.item, row.access, address, "item")
        same = builder.icmp_signed("==", item, wanted)
        builder.store(builder.or_(builder.load(found), same), found)
    return builder.load(found)


@lower_builtin("getiter", RowType)
def _start_iterating(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    iterator = context.make_helper(builder, sig.return_type)
    iterator.row, iterator.length = args[0], length_of(builder, sig.args[0], args[0])
    iterator.position = cgutils.alloca_once_value(builder, WORD(0))
    return iterator._getvalue()


@lower_builtin("iternext", RowIteratorType)
@iternext_impl(RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    row, iterator = sig.args[0].row, context.make_helper(builder, sig.args[0], args[0])
    position = builder.load(iterator.position)
    more = builder.icmp_unsigned("<", position, iterator.length)
    result.set_valid(more)
    with builder.if_then(more):
        # A pile may have shrunk since the loop began.
        held = builder.icmp_unsigned("<", position, length_of(builder, row, iterator.row))
        raise_unless(context, builder, held)
        address = _item_address(builder, row, iterator.row, position)
        result.yield_(read(builder, row.item, row.access, address, "item"))
        builder.store(builder.add(position, WORD(1), flags=("nuw", "nsw")), iterator.position)
