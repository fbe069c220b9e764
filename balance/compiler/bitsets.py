"""The compiled forms of `kit.core.bitsets`, and of the comparisons that turn a pile into a set.

A loop over a few cards ends at a moment that the processor cannot guess, and that wrong guess costs
more than comparing sixteen cards at once.
"""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from balance.compiler.lowering import COUNT, WHOLE, WORD, length_of, read_lanes, write_lanes
from balance.compiler.numba_adapter import cgutils
from balance.compiler.target import has_feature
from balance.kit.core import bitsets, rows
from balance.kit.core.rows import AT_ONCE, LANES


@intrinsic
def _lowest_bit(_typing: Any, _bits: Any) -> Any:
    return WHOLE(WHOLE), lambda _context, builder, _sig, args: _lowest(builder, args[0])


def _lowest(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, cgutils.false_bit)


@intrinsic
def _bit_count(_typing: Any, _bits: Any) -> Any:
    return WHOLE(WHOLE), lambda _context, builder, _sig, args: builder.ctpop(args[0])


@intrinsic
def _nth_bit(_typing: Any, _bits: Any, _nth: Any) -> Any:
    def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        shape = ir.FunctionType(WORD, [WORD, WORD])
        deposit = cgutils.get_or_insert_function(builder.module, shape, "llvm.x86.bmi.pdep.64")
        return _lowest(builder, builder.call(deposit, [builder.shl(WORD(1), args[1]), args[0]]))

    return WHOLE(WHOLE, WHOLE), emit


def _in_every_lane(builder: Any, number: Any, lanes: int) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, lanes)(None), number, WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(COUNT, lanes)(None))


def _as_set(builder: Any, truths: Any, held: Any) -> Any:
    """The lanes that are true, of the first `held`."""
    lanes = builder.zext(builder.bitcast(truths, ir.IntType(LANES)), WORD)
    held = builder.select(builder.icmp_unsigned("<", held, WORD(LANES)), held, WORD(LANES))
    return builder.and_(lanes, builder.sub(builder.shl(WORD(1), held), WORD(1)))


@intrinsic
def _holding(_typing: Any, cards: Any, _card: Any, _start: Any) -> Any:
    def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        pile, card, start = args
        lanes = read_lanes(builder, cards, pile, start)
        narrow = builder.trunc(card, lanes.type.element)
        wanted = _in_every_lane(builder, narrow, LANES)
        held = builder.sub(length_of(builder, cards, pile), start)
        found = _as_set(builder, builder.icmp_signed("==", lanes, wanted), held)
        fits = builder.icmp_signed("==", builder.sext(narrow, WORD), card)
        return builder.select(fits, found, WORD(0))

    return WHOLE(cards, WHOLE, WHOLE), emit


@intrinsic
def _repeating(_typing: Any, cards: Any) -> Any:
    def emit(_context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        lanes, found = read_lanes(builder, cards, args[0], WORD(0)), []
        # Each lane meets the one so many places lower, or else its own opposite.
        for gap in range(1, LANES):
            order = [lane - gap if lane >= gap else LANES + lane for lane in range(LANES)]
            mask = ir.VectorType(COUNT, LANES)(order)
            lower = builder.shuffle_vector(lanes, builder.not_(lanes), mask)
            found.append(builder.icmp_signed("==", lanes, lower))
        return _as_set(builder, reduce(builder.or_, found), length_of(builder, cards, args[0]))

    return WHOLE(cards), emit


@intrinsic
def _write_members(
    _typing: Any, items: Any, _start: Any, _bits: Any, _base: Any, _step: Any
) -> Any:
    listed = [bytes(bitsets.each_bit(bits)).ljust(AT_ONCE, b"\0") for bits in range(1 << AT_ONCE)]

    def emit(context: Any, builder: Any, _sig: Any, args: Any) -> Any:
        row, start, bits, base, step = args
        table = context.insert_unique_const(
            builder.module, "members", cgutils.make_bytearray(b"".join(listed))
        )
        table = builder.bitcast(table, ir.VectorType(ir.IntType(8), AT_ONCE).as_pointer())
        members = builder.load(
            builder.gep(table, [builder.and_(bits, WORD(len(listed) - 1))]), align=1
        )
        members = builder.zext(members, ir.VectorType(WORD, AT_ONCE))
        steps = builder.mul(members, _in_every_lane(builder, step, AT_ONCE))
        lanes = builder.add(steps, _in_every_lane(builder, base, AT_ONCE))
        write_lanes(context, builder, items, row, start, lanes)
        return context.get_dummy_value()

    return types.none(items, WHOLE, WHOLE, WHOLE, WHOLE), emit


COMPILED_FORMS: dict[Any, Any] = {
    bitsets.lowest_bit: _lowest_bit,
    bitsets.bit_count: _bit_count,
    rows.lanes_holding: _holding,
    rows.lanes_repeating: _repeating,
    rows.write_members: _write_members,
}
# Elsewhere the plain function is compiled.
if has_feature("bmi2"):
    COMPILED_FORMS[bitsets.nth_bit] = _nth_bit
