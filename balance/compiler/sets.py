"""The compiled forms of `SmallSet`, and of the loops over one or over some of a pile's cards."""

from typing import Any

from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model

from balance.compiler.calls import build
from balance.compiler.lowering import SET, WHOLE, WORD, RowType, SetType, item_at
from balance.compiler.numba_adapter import RefType, cgutils, iternext_impl, type_number
from balance.kit.core import bitsets, rows, small_set


@intrinsic
def _as_set(_typing: Any, _bits: Any) -> Any:
    return SET(WHOLE), lambda _context, _builder, _sig, args: args[0]


@intrinsic
def _bits_of(_typing: Any, members: Any) -> Any:
    return WHOLE(SET if members == SET else WHOLE), lambda _context, _builder, _sig, args: args[0]


@register_model(type(SET.iterator_type))
class _MembersModel(models.StructModel):
    def __init__(self, manager: Any, fe_type: Any) -> None:
        super().__init__(manager, fe_type, [("left", types.EphemeralPointer(WHOLE))])


@lower_builtin("getiter", SetType)
def _members(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [cgutils.alloca_once_value(builder, args[0])])


@intrinsic
def _each_bit(_typing: Any, _bits: Any) -> Any:
    return SET.iterator_type(WHOLE), _members


def _take_lowest(builder: Any, left: Any, place: Any, result: Any) -> Any:
    result.set_valid(cgutils.is_true(builder, left))
    builder.store(builder.and_(left, builder.sub(left, WORD(1))), place)
    return builder.cttz(left, cgutils.false_bit)


@lower_builtin("iternext", type(SET.iterator_type))
@iternext_impl(RefType.UNTRACKED)
def _next_member(_context: Any, builder: Any, _sig: Any, args: Any, result: Any) -> None:
    place = builder.extract_value(args[0], 0)
    result.yield_(_take_lowest(builder, builder.load(place), place, result))


class _SelectionIterator(types.SimpleIteratorType):
    def __init__(self, pile: RowType) -> None:
        self.pile = pile
        super().__init__(f"iter(cards#{type_number(pile)})", WHOLE)


class _Selection(types.SimpleIterableType):
    def __init__(self, pile: RowType) -> None:
        self.pile, self.made_from = pile, (pile,)
        super().__init__(f"cards#{type_number(pile)}", _SelectionIterator(pile))


@register_model(_Selection)
@register_model(_SelectionIterator)
class _SelectionModel(models.StructModel):
    def __init__(self, manager: Any, fe_type: Any) -> None:
        left = WHOLE if isinstance(fe_type, _Selection) else types.EphemeralPointer(WHOLE)
        parts = [("pile", fe_type.pile), ("left", left), ("may_repeat", types.boolean)]
        super().__init__(manager, fe_type, parts)


@intrinsic
def _cards_at(_typing: Any, cards: Any, _positions: Any, _may_repeat: Any) -> Any:
    def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, args)

    return _Selection(cards)(cards, WHOLE, types.boolean), emit


@lower_builtin("getiter", _Selection)
def _start_selection(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
    pile, left, may_repeat = (builder.extract_value(args[0], index) for index in range(3))
    place = cgutils.alloca_once_value(builder, left)
    return cgutils.make_anonymous_struct(builder, [pile, place, may_repeat])


@lower_builtin("iternext", _SelectionIterator)
@iternext_impl(RefType.UNTRACKED)
def _next_card(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    pile, place, may_repeat = (builder.extract_value(args[0], index) for index in range(3))
    kinds = sig.args[0].pile, WHOLE, types.boolean
    skip = build(rows.past_repeats, kinds)[1]
    left = skip(context, builder, WHOLE(*kinds), [pile, builder.load(place), may_repeat])
    position = _take_lowest(builder, left, place, result)
    with builder.if_then(result.is_valid()):
        result.yield_(item_at(context, builder, kinds[0], pile, position))


COMPILED_FORMS: dict[Any, Any] = {
    bitsets.each_bit: _each_bit,
    small_set.as_set: _as_set,
    small_set.bits_of: _bits_of,
    rows.cards_at: _cards_at,
}
