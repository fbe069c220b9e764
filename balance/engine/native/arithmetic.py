"""Sums, products and powers that stop at 64 bits, where Numba's would wrap round."""

import operator
from functools import cached_property
from types import FunctionType
from typing import Any

from llvmlite import ir as llvm_ir
from numba import types

from balance.engine.native.lowering import WHOLE, raise_unless
from balance.engine.native.numba_adapter import Lower, ir, pipeline_with

_CHECKED = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_KEEP_LOW_BITS = (*_CHECKED, operator.xor, operator.or_, operator.and_)


def _operation(value: Any) -> Any:
    if isinstance(value, ir.Expr) and value.op in ("binop", "inplace_binop"):
        return value.fn if value.op == "binop" else value.immutable_fn
    return None


class _CheckedLowering(Lower):
    @cached_property
    def _masked(self) -> set[int]:
        """The operations that lead into an `&`, as in a hash. They are meant to wrap round."""
        steps = [step for block in self.blocks.values() for step in block.find_insts(ir.Assign)]
        masks = [step.value for step in steps if _operation(step.value) is operator.and_]
        waiting = [operand.name for mask in masks for operand in mask.list_vars()]
        seen, masked = set(waiting), set()
        while waiting:
            name = waiting.pop()
            for value in (step.value for step in steps if step.target.name == name):
                if isinstance(value, ir.Var) or _operation(value) in _KEEP_LOW_BITS:
                    masked.add(id(value))
                    operands = [value] if isinstance(value, ir.Var) else value.list_vars()
                    waiting += {operand.name for operand in operands} - seen
                    seen.update(waiting)
        return masked

    def _operands(self, expr: Any, kind: Any) -> list[Any]:
        return [
            self.context.cast(self.builder, self.loadvar(each.name), self.typeof(each.name), kind)
            for each in (expr.lhs, expr.rhs)
        ]

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        builder = self.builder
        if self.fndesc.calltypes[expr].return_type == WHOLE and id(expr) not in self._masked:
            if op in _CHECKED:
                both = getattr(builder, f"{_CHECKED[op]}_with_overflow")(
                    *self._operands(expr, WHOLE)
                )
                raise_unless(self.context, builder, builder.not_(builder.extract_value(both, 1)))
                return self.context.cast(builder, builder.extract_value(both, 0), WHOLE, resty)
            if op is operator.pow:
                self._check_power(*self._operands(expr, types.float64))
        return super().lower_binop(resty, expr, op)

    def _check_power(self, base: Any, exponent: Any) -> None:
        builder, real = self.builder, llvm_ir.DoubleType()
        power = builder.call(builder.module.declare_intrinsic("llvm.pow", [real]), [base, exponent])
        for sign, limit in (("<", 2.0**63), (">", -(2.0**63))):
            raise_unless(self.context, builder, builder.fcmp_ordered(sign, power, real(limit)))


_CHECKED_PIPELINE = pipeline_with(_CheckedLowering)


def pipeline_for(function: FunctionType) -> type | None:
    """The engine's own sums are of counts and addresses, which cannot grow so large."""
    module = function.__module__ or ""
    is_own = module.startswith(("balance.engine.", "balance.network."))
    return None if is_own and ".native." not in module else _CHECKED_PIPELINE
