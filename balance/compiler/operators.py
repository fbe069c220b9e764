"""Operators and loops on the kit's own classes, which call their methods as in plain Python."""

import itertools
import operator
from functools import cache
from typing import Any

from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model

from balance.compiler.calls import build, widened
from balance.compiler.lowering import WHOLE, WORD, ReaderType, RecordType, SetType
from balance.compiler.numba_adapter import (
    AbstractTemplate,
    RefType,
    cgutils,
    infer_global,
    iternext_impl,
    refusal,
    signature,
    type_number,
)
from balance.compiler.reach import members
from balance.kit.views import TableReader

_OWNERS = (RecordType, SetType, ReaderType)
_OPERATORS = {
    "__len__": (len,),
    "__getitem__": (operator.getitem,),
    "__contains__": (operator.contains,),
    "__or__": (operator.or_, operator.ior),
    "__and__": (operator.and_, operator.iand),
    "__sub__": (operator.sub, operator.isub),
    "__eq__": (operator.eq,),
    "__ne__": (operator.ne,),
}


def _method(owner: Any, name: str, *others: Any) -> Any:
    return build(members(owner.kind)[name], (owner, *others))


def _call(context: Any, builder: Any, name: str, kinds: Any, values: Any) -> Any:
    description, caller = _method(kinds[0], name, *kinds[1:])
    return caller(context, builder, description.restype(*kinds), values)


def _offer_operator(operation: Any, name: str) -> None:
    @infer_global(operation)
    class Template(AbstractTemplate):
        prefer_literal = True

        def generic(self, args: Any, _keywords: Any) -> Any:
            if isinstance(args[0], _OWNERS) and name in members(args[0].kind):
                plain = tuple(map(widened, args))
                return signature(_method(plain[0], name, *plain[1:])[0].restype, *plain)
            return None

    def call(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return _call(context, builder, name, sig.args, args)

    others = () if operation is len else (types.Any,)
    for owner in _OWNERS:
        lower_builtin(operation, owner, *others)(call)


for _name, _operations in _OPERATORS.items():
    for _operation in _operations:
        _offer_operator(_operation, _name)


def _is_record(kind: Any) -> bool:
    """Or perhaps None, as when no player was chosen."""
    return isinstance(getattr(kind, "type", kind), RecordType)


class _TruthTemplate(AbstractTemplate):
    def generic(self, args: Any, _keywords: Any) -> Any:
        is_ours = _is_record(args[0]) or isinstance(args[0], _OWNERS)
        return signature(types.boolean, *args) if is_ours else None


for _operation in (bool, operator.not_):
    infer_global(_operation)(_TruthTemplate)


def _is_there(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    return cgutils.as_bool_bit(builder, context.make_helper(builder, kind, value).valid)


def _truth(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Optional):
        if members(kind.type.kind).keys() & {"__bool__", "__len__"}:
            raise refusal("this may be None. Test it with `is None`")
        return _is_there(context, builder, kind, value)
    for name in members(kind.kind).keys() & {"__bool__"} or members(kind.kind).keys() & {"__len__"}:
        return cgutils.is_true(builder, _call(context, builder, name, (kind,), [value]))
    return cgutils.true_bit


def _is_so(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return _truth(context, builder, sig.args[0], args[0])


for _owner in (*_OWNERS, types.Optional):
    lower_builtin(bool, _owner)(_is_so)
    lower_builtin(operator.not_, _owner)(lambda *given: given[1].not_(_is_so(*given)))


def _address_in(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if not isinstance(kind, types.Optional):
        return value
    address = context.make_helper(builder, kind, value).data
    return builder.select(_is_there(context, builder, kind, value), address, address.type(None))


def _offer_sameness(operation: Any, sign: str) -> None:
    """Two records are the same if they are one."""

    @infer_global(operation)
    class Template(AbstractTemplate):
        def generic(self, args: Any, _keywords: Any) -> Any:
            return signature(types.boolean, *args) if all(map(_is_record, args)) else None

    def compare(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        if not all(map(_is_record, sig.args)):
            raise refusal("compare these with ==, or with `is None`")
        own = {operator.eq: "__eq__", operator.ne: "__ne__"}.get(operation, "")
        if isinstance(sig.args[0], RecordType) and own in members(sig.args[0].kind):
            return _call(context, builder, own, sig.args, args)
        both = (_address_in(context, builder, *each) for each in zip(sig.args, args, strict=True))
        return builder.icmp_unsigned(sign, *both)

    for kinds in itertools.product((RecordType, types.Optional), repeat=2):
        lower_builtin(operation, *kinds)(compare)


for _operation in (operator.eq, operator.ne, operator.is_, operator.is_not):
    _offer_sameness(_operation, "==" if _operation in (operator.eq, operator.is_) else "!=")


class _SequenceType(ReaderType, types.IterableType):
    """A reader that has `__len__` and `__getitem__`."""

    @property
    def iterator_type(self) -> Any:
        return _SequenceIterator(self)


class _SequenceIterator(types.SimpleIteratorType):
    def __init__(self, sequence: _SequenceType) -> None:
        self.sequence = sequence
        item = _method(sequence, "__getitem__", WHOLE)[0].restype
        super().__init__(f"iter({sequence}#{type_number(sequence)})", item)


@register_model(_SequenceType)
@register_model(ReaderType)
class _ReaderModel(models.StructModel):
    def __init__(self, manager: Any, fe_type: Any) -> None:
        super().__init__(manager, fe_type, list(fe_type.parts.items()))


@register_model(_SequenceIterator)
class _SequenceIteratorModel(models.StructModel):
    def __init__(self, manager: Any, fe_type: Any) -> None:
        parts = [("sequence", fe_type.sequence), ("position", types.EphemeralPointer(WHOLE))]
        super().__init__(manager, fe_type, parts)


@lower_builtin("getiter", _SequenceType)
def _start_sequence(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
    position = cgutils.alloca_once_value(builder, WORD(0))
    return cgutils.make_anonymous_struct(builder, [args[0], position])


@lower_builtin("iternext", _SequenceIterator)
@iternext_impl(RefType.UNTRACKED)
def _next_in_sequence(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    kind, (sequence, place) = sig.args[0].sequence, cgutils.unpack_tuple(builder, args[0], 2)
    position, length = builder.load(place), _call(context, builder, "__len__", (kind,), [sequence])
    result.set_valid(builder.icmp_signed("<", position, length))
    with builder.if_then(result.is_valid()):
        result.yield_(_call(context, builder, "__getitem__", (kind, WHOLE), [sequence, position]))
        builder.store(builder.add(position, WORD(1)), place)


@cache
def _reader_maker(kind: type) -> Any:
    """What calling a view or move class does in compiled code."""
    made = _SequenceType if {"__len__", "__getitem__"} <= members(kind).keys() else ReaderType

    @intrinsic
    def make(_typing: Any, rules: Any, table: Any, _word: Any) -> Any:
        def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
            return cgutils.make_anonymous_struct(builder, args)

        return made(kind, rules.kind, table.kind)(rules, table, WHOLE), emit

    return make


COMPILED_FORMS: dict[Any, Any] = {TableReader: _reader_maker}
