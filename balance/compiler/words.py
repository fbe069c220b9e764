"""Words written out in the rules, as the numbers that they stand for."""

import operator
from typing import Any

from numba import types
from numba.extending import intrinsic, lower_builtin, lower_cast, typeof_impl

from balance.compiler.lowering import WHOLE, WORD, WordType, raise_unless
from balance.compiler.numba_adapter import (
    AbstractTemplate,
    infer_global,
    lower_constant,
    refusal,
    signature,
)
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
def _from_another_list(context: Any, builder: Any, given: Any, kind: Any, value: Any) -> Any:
    found = given.renumbered(builder, value, kind)
    raise_unless(context, builder, builder.icmp_signed(">=", found, WORD(0)))
    return found


def _offer_comparison(operation: Any, sign: str) -> None:
    @infer_global(operation)
    class Template(AbstractTemplate):
        prefer_literal = True

        def generic(self, args: Any, _keywords: Any) -> Any:
            is_fit = {*map(type, args)} == {WordType, types.StringLiteral}
            return signature(types.boolean, *args) if is_fit else None

    @lower_builtin(operation, WordType, types.StringLiteral)
    @lower_builtin(operation, types.StringLiteral, WordType)
    def compare(_context: Any, builder: Any, sig: Any, args: Any) -> Any:
        at = int(isinstance(sig.args[1], WordType))
        return builder.icmp_signed(sign, args[at], sig.args[at].number_of(sig.args[1 - at]))


_offer_comparison(operator.eq, "==")
_offer_comparison(operator.ne, "!=")


@intrinsic(prefer_literal=True)
def _word_like(_typing: Any, example: Any, word: Any) -> Any:
    given = example if isinstance(word, WordType | types.StringLiteral) else WHOLE
    return example(example, given), lambda _context, _builder, _sig, args: args[1]


@intrinsic(prefer_literal=True)
def _looked_up(_typing: Any, record: Any, topic: Any, word: Any) -> Any:
    if isinstance(word, types.Integer) and not isinstance(word, WordType):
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


COMPILED_FORMS: dict[Any, Any] = {words.word_like: _word_like, primitives.looked_up: _looked_up}
