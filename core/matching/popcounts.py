"""Bit counts for kernels, which LLVM turns into the processor's own instructions."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

RUN = 512
"""Bytes that `count_run` compares at a call."""

_LANES = 32  # bytes at a time; a lane's count, 8 * RUN / _LANES at most, must fit in a byte
_BYTES, _WIDE = (ir.VectorType(ir.IntType(bits), _LANES) for bits in (8, 32))


@intrinsic  # type: ignore[untyped-decorator]
def popcount(_: Any, word: Any) -> Any:
    """The number of bits set in a word."""
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@intrinsic  # type: ignore[untyped-decorator]
def count_run(_: Any, bits: Any, mask: Any, other_bits: Any, other_mask: Any) -> Any:
    """The bits that differ and the bits compared, in the RUN bytes at each of four addresses.

    Left to itself the compiler counts a word at a time, at a third of the speed.
    """

    def generate(context: Any, builder: Any, signature: Any, addresses: Any) -> Any:
        def call(name: str, result: Any, vector: Any) -> Any:
            kind = ir.FunctionType(result, [vector.type])
            return builder.call(
                cgutils.get_or_insert_function(builder.module, kind, name), [vector]
            )

        starts = [builder.inttoptr(address, _BYTES.as_pointer()) for address in addresses]
        tallies = [_BYTES(None), _BYTES(None)]
        for step in range(RUN // _LANES):
            places = (builder.gep(start, [ir.IntType(32)(step)]) for start in starts)
            a, a_mask, b, b_mask = (builder.load(place, align=1) for place in places)
            both = builder.and_(a_mask, b_mask)
            for k, ones in enumerate((builder.and_(builder.xor(a, b), both), both)):
                tallies[k] = builder.add(tallies[k], call(f"llvm.ctpop.v{_LANES}i8", _BYTES, ones))
        totals = [
            call(f"llvm.vector.reduce.add.v{_LANES}i32", ir.IntType(32), builder.zext(tally, _WIDE))
            for tally in tallies
        ]
        return context.make_tuple(builder, signature.return_type, totals)

    return types.UniTuple(types.int32, 2)(*[types.intp] * 4), generate
