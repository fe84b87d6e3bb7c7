"""Plain ways to get data into the register files and out of DEST, around the unit under test."""

from typing import NamedTuple

from .chips import Chip
from .data import Format, datums
from .dice import Dice
from .kernel import PACKERS, Kernel, drain

SRC_ROWS = 64
ROW_DATUMS = 16
# Unpacker 0 addresses its output from four rows before the first.
UNPACKER_0_ORIGIN = 4 * ROW_DATUMS
MOVE_8_ROWS = 2


class Window(NamedTuple):
    """The rows of DEST that a program works in."""

    first: int
    rows: int
    is_32_bit: bool

    @staticmethod
    def random(dice: Dice, rows: int, is_32_bit: bool, alignment: int = 16) -> "Window":
        limit = 512 if is_32_bit else 1024
        return Window(alignment * dice.between(0, (limit - rows) // alignment), rows, is_32_bit)


def header_address(address: int) -> int:
    """Packers and unpackers take the address of the 16-byte header before the data, in lines."""
    return address // 16 - 1


def unpacker_words(chip: Chip, unpacker: int) -> int:
    """From a THCON_SEC0 field to that of the given unpacker."""
    return unpacker * chip.words_between("THCON_SEC0_REG0_TileDescriptor",
                                         "THCON_SEC1_REG0_TileDescriptor")


def packer_words(chip: Chip) -> list[int]:
    """From a THCON_SEC0_REG1 field to that of each packer."""
    names = ("SEC0_REG1", "SEC0_REG8", "SEC1_REG1", "SEC1_REG8")[:1 if chip.is_blackhole else 4]
    return [chip.words_between("THCON_SEC0_REG1_L1_Dest_addr", f"THCON_{name}_L1_Dest_addr")
            for name in names]


def ignore_implied_formats(kernel: Kernel, ignore: bool = True) -> None:
    if kernel.chip.is_blackhole:
        kernel.configure(DISABLE_IMPLIED_SRCA_FMT_Base=ignore, DISABLE_IMPLIED_SRCB_FMT_Base=ignore)


def reset_address_counters(kernel: Kernel, units: int) -> None:
    kernel.emit("SETADCXY", units=units, bit_mask=15)
    kernel.emit("SETADCZW", units=units, bit_mask=15)


def _unpack(kernel: Kernel, unpacker: int, formats: tuple[Format, Format], data: bytes,
            dest_row: int | None = None) -> None:
    """Moves 64 rows to a bank and gives that to the matrix unit, or else moves them to DEST."""
    to_dest = dest_row is not None
    count = SRC_ROWS * ROW_DATUMS
    kernel.configure(
        unpacker_words(kernel.chip, unpacker), THCON_SEC0_REG0_InDataFormat=formats[0],
        THCON_SEC0_REG0_IsUncompressed=1, THCON_SEC0_REG0_XDim=count, THCON_SEC0_REG0_YDim=1,
        THCON_SEC0_REG0_ZDim=1, THCON_SEC0_REG2_Out_data_format=formats[1],
        THCON_SEC0_REG2_Throttle_mode=2, THCON_SEC0_REG2_Disable_zero_compress_cntx0=1,
        THCON_SEC0_REG2_Unpack_if_sel_cntx0=to_dest,
        THCON_SEC0_REG3_Base_address=header_address(kernel.program.input(data)))
    kernel.configure(
        SRCA_SET_SetOvrdWithAddr=not to_dest, THCON_SEC0_REG5_Tile_x_dim_cntx0=count,
        THCON_SEC0_REG5_Dest_cntx0_address=UNPACKER_0_ORIGIN + ROW_DATUMS * (dest_row or 0))
    kernel.commit()
    kernel.emit("SETADCXX", units=1 << unpacker, x_end=count - 1)
    kernel.emit("UNPACR", unpacker=unpacker, ovrd_thread_id=1, set_dat_valid=not to_dest, last=1)


def fill_source(kernel: Kernel, unpacker: int, formats: tuple[Format, Format],
                data: bytes | None = None) -> None:
    """`formats` are those in L1 and in the register file."""
    _unpack(kernel, unpacker, formats,
            data or datums(kernel.dice, formats[0], SRC_ROWS * ROW_DATUMS))


def move_srca_to_dest(kernel: Kernel, form: Format, first_row: int) -> None:
    """Copies the bank bit for bit, and gives it back. The address modes must be as after reset."""
    view_sources_as(kernel, form)
    for row in range(0, SRC_ROWS, 8):
        kernel.emit("MOVA2D", src=row, instr_mod=MOVE_8_ROWS, dst=first_row + row)
    kernel.emit("CLEARDVALID", clear_dvalid=1)


def view_sources_as(kernel: Kernel, form: Format) -> None:
    ignore_implied_formats(kernel)
    kernel.configure(ALU_FORMAT_SPEC_REG0_SrcA=form, ALU_FORMAT_SPEC_REG1_SrcB=form,
                     ALU_ACC_CTRL_Fp32_enabled=form == Format.TF32,
                     ALU_ACC_CTRL_Zero_Flag_disabled_src=1)
    kernel.commit()


def fill_dest(kernel: Kernel, window: Window, form: Format) -> None:
    for row in range(window.first, window.first + window.rows, SRC_ROWS):
        # In four runs, which differ in the style of their data.
        data = b"".join(datums(kernel.dice, form, SRC_ROWS * ROW_DATUMS // 4) for _ in range(4))
        if window.is_32_bit:
            _unpack(kernel, 0, (form, form), data, row)
        else:
            fill_source(kernel, 0, (form, form), data)
            move_srca_to_dest(kernel, form, row)


def configure_pack_formats(kernel: Kernel, intermediate: Format, output: Format,
                           is_32_bit: bool, rows_per_plane: int = 16) -> None:
    kernel.configure(ALU_FORMAT_SPEC_REG2_Dstacc=intermediate,
                     PCK_DEST_RD_CTRL_Read_32b_data=is_32_bit)
    for packer, words in enumerate(packer_words(kernel.chip)):
        kernel.configure(words, THCON_SEC0_REG1_In_data_format=intermediate,
                         THCON_SEC0_REG1_Out_data_format=output,
                         THCON_SEC0_REG1_Disable_zero_compress=1)
        kernel.configure(packer, PACK_COUNTERS_SEC0_pack_reads_per_xy_plane=rows_per_plane)


def dump_dest(kernel: Kernel, window: Window, name: str = "DEST") -> None:
    """Makes the window a result of the program, bit for bit."""
    form = Format.INT32 if window.is_32_bit else Format.INT16
    row_bytes = ROW_DATUMS * form.stride_bytes
    rows_at_once = 4 if kernel.chip.is_blackhole else 16
    address = kernel.program.output(f"{name} from row {window.first}", window.rows * row_bytes)
    configure_pack_formats(kernel, form, form, window.is_32_bit)
    kernel.configure(
        THCON_SEC0_REG1_L1_Dest_addr=header_address(address), PCK_EDGE_OFFSET_SEC0_mask=0xFFFF,
        DEST_TARGET_REG_CFG_PACK_SEC0_Offset=window.first, ADDR_MOD_PACK_SEC0_YsrcIncr=1,
        PCK0_ADDR_CTRL_XY_REG_0_Ystride=rows_at_once * row_bytes)
    kernel.commit()
    reset_address_counters(kernel, PACKERS)
    if kernel.chip.is_blackhole:
        x_end, selection = ROW_DATUMS - 1, {"read_intf_sel": 0}
    else:
        x_end, selection = rows_at_once * ROW_DATUMS - 1, {"packers": 1}
    kernel.emit("SETADCXX", units=PACKERS, x_end=x_end)
    for rows_left in range(window.rows, 0, -rows_at_once):
        kernel.emit("PACR", last=rows_left == rows_at_once, **selection)
    drain(kernel.code)
