"""Arithmetic that gives Python's answer or stops, where Numba's would wrap round or give NaN."""

import math
import operator
from functools import cached_property, reduce
from types import CodeType, FunctionType
from typing import Any

from llvmlite import ir as llvm_ir
from numba import types

from balance.compiler.lowering import WHOLE, WORD, raise_unless
from balance.compiler.numba_adapter import Lower, pipeline_with, refusal
from balance.compiler.rounding import rounded
from balance.compiler.word_types import (
    ChosenType,
    WordType,
    are_of_two_lists,
    is_word_and_text,
    same_word,
)
from balance.compiler.wrapping import callee_of, operation_of, read_in_full

_REAL = llvm_ir.DoubleType()
_LEAST, _LAST_BIT = WORD(-(2**63)), WORD(63)
_WITH_OVERFLOW = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_TO_WHOLE = (int, round, math.floor, math.ceil, math.trunc)
_POWERS, _DIVISIONS = (operator.pow, pow), (operator.floordiv, divmod)
_COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
_TOO_LARGE = (
    "a constant of 2**63 or more can be used only inside kit.wrapped(...), or under a smaller mask"
)
_WRITE_IT_OUT = 'write the words out where they are compared, as in suit in ("Sun", "Moon")'
_NOT_A_WORD = "a plain number never equals a word. Keep it in a field declared with kit.one_of"


def _items_of(kind: Any) -> Any:
    return kind.types if isinstance(kind, types.BaseTuple) else [getattr(kind, "dtype", None)]


def _holds(kind: Any, sought: Any) -> bool:
    return isinstance(kind, sought) or any(_holds(each, sought) for each in _items_of(kind) if each)


def _refuse_numbers_with_text(kinds: list[Any]) -> None:
    """Numba would call them unequal, though in plain Python the number may be a word."""
    if is_word_and_text(kinds):
        return
    has_text = [_holds(each, types.UnicodeType | types.StringLiteral) for each in kinds]
    numbers = [each for each, text in zip(kinds, has_text, strict=True) if not text]
    if any(has_text) and any(_holds(each, types.Integer) for each in numbers):
        raise refusal(_WRITE_IT_OUT if _holds(numbers[0], WordType | ChosenType) else _NOT_A_WORD)


class _CheckedLowering(Lower):
    @cached_property
    def _exact(self) -> set[str]:
        steps = (step for block in self.blocks.values() for step in block.body)
        return read_in_full(steps, self.typeof)

    def _require(self, *conditions: Any) -> None:
        for condition in conditions:
            raise_unless(self.context, self.builder, condition)

    def _as(self, kind: Any, variables: Any) -> list[Any]:
        return [
            self.context.cast(self.builder, self.loadvar(each.name), self.typeof(each.name), kind)
            for each in variables
        ]

    def lower_assign(self, ty: Any, inst: Any) -> Any:
        value, is_exact = inst.value, inst.target.name in self._exact
        if is_exact and types.unliteral(ty) == types.uint64:
            raise refusal(_TOO_LARGE)
        function = operation_of(value) or callee_of(value, self.typeof)
        if function is None or not (signature := self.fndesc.calltypes.get(value)):
            return super().lower_assign(ty, inst)
        operands = value.args if value.op == "call" else _operands_of(value)
        kinds = [types.unliteral(self.typeof(each.name)) for each in operands]
        if function is operator.invert and kinds == [types.boolean]:
            raise refusal("~ on True or False gives -2 or -1. Write `not`")
        if function in (*_COMPARISONS, operator.contains):
            _refuse_numbers_with_text([self.typeof(each.name) for each in operands])
        if function is operator.contains and are_of_two_lists(*_items_of(kinds[0]), kinds[1]):
            raise refusal(_WRITE_IT_OUT)
        if function in (operator.eq, operator.ne) and are_of_two_lists(*kinds):
            is_same = same_word(self.builder, kinds, [self.loadvar(v.name) for v in operands])
            return is_same if function is operator.eq else self.builder.not_(is_same)
        if kinds and all(isinstance(each, types.Integer | types.Boolean) for each in kinds):
            found = self._of_whole_numbers(function, operands, is_exact)
            if found is not None and isinstance(signature.return_type, types.Integer):
                return self.context.cast(self.builder, found, WHOLE, ty)
        elif function in _TO_WHOLE and kinds == [types.float64]:
            self._require_room_for(*self._as(types.float64, operands))
        elif function in _COMPARISONS and {*kinds} == {WHOLE, types.float64}:
            (whole,) = self._as(WHOLE, [operands[kinds.index(WHOLE)]])
            differ = self.builder.fcmp_unordered("!=", *self._as(types.float64, operands))
            self._require(self.builder.or_(self._fits_a_fraction(whole), differ))
        elif function is round and kinds == [types.float64, WHOLE]:
            given = self._as(types.float64, operands[:1]) + self._as(WHOLE, operands[1:])
            return self.context.compile_internal(self.builder, rounded, ty(*kinds), given)
        result = super().lower_assign(ty, inst)
        is_maths = function in _POWERS or getattr(function, "__module__", "") == "math"
        if is_maths and ty == types.float64:
            self._require_defined(result, self._as(types.float64, operands))
        return result

    def _of_whole_numbers(self, function: Any, operands: Any, is_exact: bool) -> Any:
        """The result; or None, once it is sure that Numba's own will be right."""
        builder = self.builder
        if function in (operator.lshift, operator.rshift):
            return self._shifted(function, operands, is_exact)
        if function in _WITH_OVERFLOW and is_exact:
            checked = getattr(builder, f"{_WITH_OVERFLOW[function]}_with_overflow")
            both = checked(*self._as(WHOLE, operands))
            self._require(builder.not_(builder.extract_value(both, 1)))
            return builder.extract_value(both, 0)
        if function is abs or (function is operator.neg and is_exact):
            self._require(builder.icmp_signed("!=", *self._as(WHOLE, operands), _LEAST))
        elif function in _DIVISIONS:
            top, bottom = self._as(WHOLE, operands)
            usual = builder.icmp_signed("!=", top, _LEAST)
            self._require(builder.or_(usual, builder.icmp_signed("!=", bottom, WORD(-1))))
        elif function is operator.truediv:
            top, bottom = self._as(WHOLE, operands)
            both_fit = builder.and_(self._fits_a_fraction(top), self._fits_a_fraction(bottom))
            only_halves = builder.icmp_signed("==", builder.ctpop(bottom), WORD(1))
            self._require(builder.or_(both_fit, only_halves))
        elif function in _POWERS:
            base, exponent = self._as(types.float64, operands)
            self._require(builder.fcmp_ordered(">=", exponent, _REAL(0)))
            power = builder.module.declare_intrinsic("llvm.pow", [_REAL])
            self._require_room_for(builder.call(power, [base, exponent]))
        return None

    def _shifted(self, function: Any, operands: Any, is_exact: bool) -> Any:
        builder, (number, count) = self.builder, self._as(WHOLE, operands)
        self._require(builder.icmp_signed(">=", count, WORD(0)))
        is_short = builder.icmp_signed("<=", count, _LAST_BIT)
        steps = builder.select(is_short, count, _LAST_BIT)
        if function is operator.rshift:
            return builder.ashr(number, steps)
        result = builder.select(is_short, builder.shl(number, steps), WORD(0))
        if is_exact:
            self._require(builder.icmp_signed("==", builder.ashr(result, steps), number))
        return result

    def _fits_a_fraction(self, whole: Any) -> Any:
        """Past 53 bits, Python compares and divides whole numbers more exactly than that."""
        return self.builder.icmp_unsigned("<=", self.builder.add(whole, WORD(2**53)), WORD(2**54))

    def _size_of(self, number: Any) -> Any:
        size = self.builder.module.declare_intrinsic("llvm.fabs", [_REAL])
        return self.builder.call(size, [number])

    def _require_room_for(self, number: Any) -> None:
        self._require(self.builder.fcmp_ordered("<", self._size_of(number), _REAL(2.0**63)))

    def _require_defined(self, result: Any, operands: list[Any]) -> None:
        """Python raises where a function makes NaN of numbers, or infinity of finite ones."""
        builder, compare = self.builder, self.builder.fcmp_unordered
        is_odd = compare(">=", self._size_of(result), _REAL(math.inf))
        with builder.if_then(is_odd, likely=False):
            had_nan = reduce(builder.or_, [compare("uno", each, each) for each in operands])
            sizes = map(self._size_of, operands)
            had_odd = reduce(builder.or_, [compare(">=", each, _REAL(math.inf)) for each in sizes])
            self._require(builder.select(compare("uno", result, result), had_nan, had_odd))


def _operands_of(operation: Any) -> list[Any]:
    return [operation.value] if operation.op == "unary" else [operation.lhs, operation.rhs]


_CHECKED, _UNCHECKED = pipeline_with(_CheckedLowering), pipeline_with(Lower)
_PLAIN = pipeline_with(Lower, is_plain=True)
_OWN = ("balance.kit.", "balance.engine.", "balance.players.learned.", "balance.players.search.")


def pipeline_for(function: FunctionType) -> type:
    """The engine's own sums are of counts and addresses, which cannot grow so large."""
    if not (function.__module__ or "").startswith(_OWN):
        return _CHECKED
    has_inner_code = CodeType in map(type, function.__code__.co_consts)
    return _UNCHECKED if has_inner_code or function.__code__.co_exceptiontable else _PLAIN
