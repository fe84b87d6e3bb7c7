"""What the public benchmarks repeat, under the names that their results give.

When a loop starts, a4 is 3, a5 is 0x12345678 and t0 is 0. In L1, a1 points into a ring of 64 lines
and a6 at itself; a2 points at itself in local RAM. A body may change those and t0 to t6.
"""

from __future__ import annotations

from typing import NamedTuple


class Body(NamedTuple):
    assembly: str
    operations: int = 1  # How many instructions, or groups of them, the benchmark counts.


def four_of(instruction: str) -> Body:
    """With {n} from 1 to 4, and {line} the offsets of four lines."""
    return Body("; ".join(instruction.format(n=n + 1, line=16 * n) for n in range(4)), 4)


def sequence(*instructions: str) -> Body:
    return Body("; ".join(instructions))


ADD = "addi t1, t1, 1"
FLIP = "xori t0, t0, 1"
NEVER_TAKEN = "bne a4, a4, .+4"
ALWAYS_TAKEN = "beq a4, a4, .+4"
NOP = "NOP()"
SET_GPR = "SETDMAREG(0, 7, 0, 120)"
ADD_GPR = "ADDDMAREG(1, 60, 1, 60)"
READ_CONFIG = "RDCFG(60, 0)"
MODIFY_CONFIG = "RMWCIB0(0, 0, 0)"
AWAIT_CORE_STORES = "STALLWAIT(0x1FF, p_stall::TRISC_CFG)"
AWAIT_CONFIG_UNIT = "STALLWAIT(0x1FF, 1 << 12)"

# mesham/tt-sim's riscvbench.
RISCVBENCH = {
    "rv_addi_indep": four_of("addi t{n}, t{n}, 1"),
    "rv_addi_dep": Body(ADD),
    "rv_mul_indep": four_of("mul t{n}, t{n}, a4"),
    "rv_mul_dep": Body("mul t1, t1, a4"),
    "rv_div": Body("divu t1, a5, a4"),
    "rv_load_chase": Body("lw a1, (a1)"),
    "rv_load_indep": four_of("lw t{n}, {line}(a1)"),
    "rv_store_spread": four_of("sw a4, {line}(a1)"),
    "rv_store_coalesce": Body("sw a4, (a1); sw a4, 4(a1)", 2),
    "rv_load_stack": Body("lw a2, (a2)"),
    "rv_store_stack": Body("sw a4, (a2)"),
    "tt_nop": Body(NOP),
    "tt_sfpnop": Body("SFPNOP()"),
    "tt_setdmareg": Body(SET_GPR),
    "tt_adddmareg": Body(ADD_GPR),
    "tt_pad": sequence(*16 * [ADD]),
    "tt_fuse2": sequence(*2 * [NOP], *16 * [ADD]),
    "tt_fuse4": sequence(*4 * [NOP], *16 * [ADD]),
    "tt_spread4": sequence(*4 * [NOP, ADD], *12 * [ADD]),
    "c_ctrl_xor": Body(FLIP),
    "c_nt": Body(NEVER_TAKEN),
    "c_t": Body(ALWAYS_TAKEN),
    "c_xor_nt": sequence(FLIP, NEVER_TAKEN),
    "c_xor_t": sequence(FLIP, ALWAYS_TAKEN),
    "c_xor_alt": sequence(FLIP, "beqz t0, .+4"),
    "c_jal": Body("j .+4"),
}

# mesham/tt-sim's tensixbench.
TENSIXBENCH = {
    **{name: Body(f"{name}()") for name in ("NOP", "DMANOP", "SFPNOP")},
    **{name: Body(f"{name}(0, 0, 1, 0)") for name in ("SFPMOV", "SFPABS")},
    **{name: Body(f"{name}(0, 1, 2, 3, 0)") for name in ("SFPADD", "SFPMUL", "SFPMAD")},
    **{name: Body(f"{name}(0, 0, 0, 0, 0)") for name in ("ELWADD", "ELWMUL")},
    **{name: Body(f"{name}(0, 0, 0, 0)") for name in ("MVMUL", "INCRWC")},
    "SETRWC": Body("SETRWC(0, 0, 0, 0, 0, 0)"),
    "SETDMAREG": Body(SET_GPR),
    "ADDDMAREG": Body(ADD_GPR),
    "MULDMAREG": Body("MULDMAREG(1, 61, 1, 60)"),
    "SHIFTDMAREG": Body("SHIFTDMAREG(1, 0, 61, 1, 60)"),
    "CMPDMAREG": Body("CMPDMAREG(1, 0, 62, 1, 60)"),
    "RDCFG": Body(READ_CONFIG),
    "RMWCIB0": Body(MODIFY_CONFIG),
    "RDCFG_STALL": sequence(READ_CONFIG, AWAIT_CORE_STORES),
    "SETDMA_STALL": sequence(SET_GPR, AWAIT_CORE_STORES),
    "RDCFG_CFGSTALL": sequence(READ_CONFIG, AWAIT_CONFIG_UNIT),
    "RMWCIB_CFGSTALL": sequence(MODIFY_CONFIG, AWAIT_CONFIG_UNIT),
    "SETDMA_CFGSTALL": sequence(SET_GPR, AWAIT_CONFIG_UNIT),
    "RDCFG_DEP": sequence(READ_CONFIG, "ADDDMAREG(1, 63, 0, 60)"),
    "RDCFG_INDEP": sequence(READ_CONFIG, "ADDDMAREG(1, 63, 0, 59)"),
}

# The vector unit's constant registers 10 and 9 hold 1 and 0.
VECTOR_ARITHMETIC = {
    "SFPADD": "SFPADD(10, {n}, 9, {n}, 0)",
    "SFPMUL": "SFPMUL({n}, 10, 9, {n}, 0)",
    "SFPMAD": "SFPMAD({n}, 10, 9, {n}, 0)",
    "SFPMUL24": "SFPMUL24({n}, 10, 9, {n}, 0)",
}

# boopdotpng's blackhole-py. A workload that names several instructions gets their mean.
BLACKHOLE_PY = {
    "risc-v csr read or empty fence": [Body(".insn i SYSTEM, 2, t1, zero, -1024"), Body("fence")],
    "risc-v same-address l1 pointer chase": [Body("lw a6, (a6)")],
    # That benchmark puts an SFPNOP after the instruction of each case whose name ends in _nop.
    "dmanop stream": [sequence("DMANOP()", "SFPNOP()")],
}
