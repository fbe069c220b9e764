"""Words written out in the rules, as the numbers that they stand for."""

import operator
from typing import Any

from numba import types
from numba.extending import intrinsic, lower_builtin, lower_cast, overload, typeof_impl

from balance.compiler.lowering import WHOLE, WORD, raise_unless
from balance.compiler.numba_adapter import (
    AbstractTemplate,
    infer_global,
    lower_constant,
    refusal,
    signature,
)
from balance.compiler.word_types import ChosenType, WordType, is_word_and_text
from balance.kit.core import primitives, words


@typeof_impl.register(words.Word)
def _type_word(word: words.Word, _context: Any) -> Any:
    return WordType(word.among)


@lower_constant(WordType)
def _constant(_context: Any, _builder: Any, _kind: Any, word: Any) -> Any:
    return WORD(int(word))


@lower_cast(types.StringLiteral, WordType)
def _from_text(_context: Any, _builder: Any, text: Any, kind: Any, _value: Any) -> Any:
    return kind.number_of(text)


@lower_cast(WordType, WordType)
@lower_cast(ChosenType, WordType)
def _from_another_list(context: Any, builder: Any, given: Any, kind: Any, value: Any) -> Any:
    found = given.number_in(builder, value, kind.among)
    raise_unless(context, builder, builder.icmp_signed(">=", found, WORD(0)))
    return found


@lower_cast(ChosenType, types.Integer)
@lower_cast(ChosenType, types.Float)
@lower_cast(ChosenType, types.Boolean)
def _to_number(context: Any, builder: Any, given: Any, kind: Any, value: Any) -> Any:
    return context.cast(builder, given.number(builder, value), WHOLE, kind)


def _offer_comparison(operation: Any, sign: str) -> None:
    @infer_global(operation)
    class Template(AbstractTemplate):
        prefer_literal = True

        def generic(self, args: Any, _keywords: Any) -> Any:
            return signature(types.boolean, *args) if is_word_and_text(args) else None

    @lower_builtin(operation, WordType, types.StringLiteral)
    @lower_builtin(operation, types.StringLiteral, WordType)
    def compare(_context: Any, builder: Any, sig: Any, args: Any) -> Any:
        at = int(isinstance(sig.args[1], WordType))
        return builder.icmp_signed(sign, args[at], sig.args[at].number_of(sig.args[1 - at]))

    @lower_builtin(operation, ChosenType, types.StringLiteral)
    @lower_builtin(operation, types.StringLiteral, ChosenType)
    def compare_chosen(_context: Any, builder: Any, sig: Any, args: Any) -> Any:
        at = int(isinstance(sig.args[1], ChosenType))
        kind, every = sig.args[at], words.joined(sig.args[at].lists)
        number = kind.number_in(builder, args[at], every)
        word = builder.select(kind.is_word(builder, args[at]), number, WORD(-1))
        return builder.icmp_signed(sign, word, WordType(every).number_of(sig.args[1 - at]))


def _offer_order(operation: Any, sign: str) -> None:
    """For `min` and `max`, which look for one between their arguments' own types."""

    @lower_builtin(operation, WordType, WordType)
    @lower_builtin(operation, ChosenType, ChosenType)
    def compare(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        numbers = (context.cast(builder, each, sig.args[0], WHOLE) for each in args)
        return builder.icmp_signed(sign, *numbers)


_offer_comparison(operator.eq, "==")
_offer_comparison(operator.ne, "!=")
_offer_order(operator.lt, "<")
_offer_order(operator.gt, ">")


@overload(float)
def _as_fraction(word):  # type: ignore[no-untyped-def]
    return (lambda word: word + 0.0) if isinstance(word, WordType | ChosenType) else None


@intrinsic(prefer_literal=True)
def _word_like(_typing: Any, example: Any, word: Any) -> Any:
    given = example if isinstance(word, WordType | ChosenType | types.StringLiteral) else WHOLE
    return example(example, given), lambda _context, _builder, _sig, args: args[1]


@intrinsic
def _word_or_number(_typing: Any, examples: Any, _which: Any, _number: Any) -> Any:
    def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        return builder.or_(builder.shl(args[1], WORD(ChosenType.HALF)), args[2])

    return ChosenType(tuple(each.among for each in examples))(examples, WHOLE, WHOLE), emit


@intrinsic(prefer_literal=True)
def _looked_up(_typing: Any, record: Any, topic: Any, word: Any) -> Any:
    if isinstance(word, types.Integer) and not isinstance(word, WordType | ChosenType):
        return WHOLE(record, topic, WHOLE), lambda _context, _builder, _sig, args: args[2]
    if not isinstance(word, types.StringLiteral) or not isinstance(topic, types.StringLiteral):
        raise refusal("a name must be written out in quotes")
    try:
        found = primitives.look_up(record.kind, topic.literal_value, word.literal_value)
    except ValueError as error:
        raise refusal(str(error)) from None
    if isinstance(found, int):
        return WHOLE(record, topic, word), lambda *_: WORD(found)

    def emit(context: Any, builder: Any, sig: Any, _args: Any) -> Any:
        return context.make_tuple(builder, sig.return_type, [*map(WORD, found)])

    return types.UniTuple(WHOLE, len(found))(record, topic, word), emit


COMPILED_FORMS: dict[Any, Any] = {
    words.word_like: _word_like,
    words.word_or_number: _word_or_number,
    primitives.looked_up: _looked_up,
}
