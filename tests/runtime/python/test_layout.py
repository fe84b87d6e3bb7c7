"""tilize, untilize and transpose."""

import itertools
from pathlib import Path

import numpy as np
import pytest
import tensim

ROOT = Path(__file__).resolve().parents[3]
TILE, ROW_MAJOR = tensim.TILE_LAYOUT, tensim.ROW_MAJOR_LAYOUT
DRAM, L1 = tensim.DRAM_MEMORY_CONFIG, tensim.L1_MEMORY_CONFIG
PLAIN = {"bfloat16": tensim.bfloat16, "float32": tensim.float32, "int32": tensim.int32}
BLOCK_FLOATS = {"bfloat8_b": (tensim.bfloat8_b, 7), "bfloat4_b": (tensim.bfloat4_b, 3)}
each_plain_dtype = pytest.mark.parametrize("dtype", PLAIN.values(), ids=PLAIN)
each_block_float = pytest.mark.parametrize("dtype, bits", BLOCK_FLOATS.values(), ids=BLOCK_FLOATS)

# -0, denormals, infinities, and quiet NaNs with payloads.
SPECIAL_BITS = [0x80000000, 0x00010001, 0x807FFFFF, 0x7F800000, 0xFF800000, 0x7FC12345, 0xFFFFFFFF]


def any_bits(shape, dtype):
    bits = np.random.RandomState(1).randint(0, 2**32, shape, np.uint32)
    bits.flat[: len(SPECIAL_BITS)] = SPECIAL_BITS
    if dtype == tensim.bfloat16:
        bits &= np.uint32(0xFFFF0000)
    return bits.view(np.int32 if dtype == tensim.int32 else np.float32)


def put(device, shape, dtype, layout, memory=DRAM):
    """A tensor of any bits, and the array that it holds."""
    tensor = tensim.from_numpy(any_bits(shape, dtype), dtype, layout=layout, device=device,
                               memory_config=memory)
    return tensor, tensim.to_numpy(tensor)


def assert_holds(tensor, array, layout):
    assert (tensor.shape, tensor.layout) == (array.shape, layout)
    np.testing.assert_array_equal(tensim.to_numpy(tensor).view(np.uint32), array.view(np.uint32))


def with_padding(make, shape, dtype, device):
    """Has `make` write a tiled tensor over ones, and returns its whole tiles."""
    padded = (*shape[:-2], *(-(-length // 32) * 32 for length in shape[-2:]))
    ones = tensim.from_numpy(np.ones(padded), dtype, device=device)
    address = ones.buffer_address()
    ones.deallocate()
    output = tensim.empty(shape, dtype, device=device)
    make(output)
    output.deallocate()
    whole = tensim.empty(padded, dtype, device=device)
    assert whole.buffer_address() == address
    return tensim.to_numpy(whole)


def test_the_tensors_of_these_tests_hold_special_values(device):
    _, array = put(device, (8,), tensim.float32, ROW_MAJOR)
    assert array.view(np.uint32)[: len(SPECIAL_BITS)].tolist() == SPECIAL_BITS


@each_plain_dtype
def test_tilize_and_untilize_keep_every_bit(device, dtype):
    shapes = [(), (1,), (33, 1), (2, 35, 67), (3, 2101), (1, 1, 2, 1, 1, 2, 5, 7)]
    for shape, (first, second) in zip(shapes, itertools.cycle([(DRAM, L1), (L1, DRAM)])):
        rows, array = put(device, shape, dtype, ROW_MAJOR, first)
        tiles = tensim.tilize(rows, memory_config=second)
        assert tiles.memory_config() == second
        assert_holds(tiles, array, TILE)
        assert_holds(tensim.untilize(tiles, memory_config=first), array, ROW_MAJOR)


@pytest.mark.parametrize("dtype", [tensim.bfloat16, tensim.int32], ids=str)
def test_padding_is_zero_whatever_memory_held(open_device, dtype):
    device = open_device(grid=(1, 1))
    rows = tensim.from_numpy(np.full((2, 35, 267), 3), dtype, layout=ROW_MAJOR, device=device)
    tiles = tensim.tilize(rows)
    for shape, make in [
        ((2, 35, 267), lambda output: tensim.tilize(rows, output_tensor=output)),
        ((2, 267, 35), lambda output: tensim.transpose(tiles, output_tensor=output)),
    ]:
        whole = with_padding(make, shape, dtype, device)
        assert (whole[:, : shape[1], : shape[2]] == 3).all()
        assert np.count_nonzero(whole) == np.prod(shape)


@each_block_float
def test_tilize_to_block_floats_and_back(device, dtype, bits):
    array = np.random.RandomState(2).standard_normal((35, 80)).astype(np.float32)
    for source in (tensim.bfloat16, tensim.float32):
        rows = tensim.from_numpy(array, source, layout=ROW_MAJOR, device=device)
        exact = tensim.to_numpy(rows).reshape(-1, 16)
        tiles = tensim.tilize(rows, dtype)
        rounded = tensim.to_numpy(tiles)
        step = 2.0 ** (np.floor(np.log2(abs(exact).max(axis=1, keepdims=True))) + 1 - bits)
        error = abs(rounded.reshape(-1, 16) - exact) / step
        saturates = abs(exact) / step > 2**bits - 1
        assert tiles.dtype == dtype
        assert error.max() <= 1
        assert error[~saturates].max() <= 0.5 or dtype == tensim.bfloat4_b  # Which is truncated.

        back = tensim.untilize(tiles)
        assert back.dtype == tensim.bfloat16
        np.testing.assert_array_equal(tensim.to_numpy(back), rounded)


def test_tilize_converts_as_typecast_does(device):
    rows, _ = put(device, (3, 40), tensim.float32, ROW_MAJOR, L1)
    for dtype in (tensim.bfloat16, tensim.int32):
        tiles = tensim.tilize(rows, dtype)
        assert (tiles.dtype, tiles.memory_config()) == (dtype, L1)
        assert_holds(tiles, tensim.to_numpy(tensim.typecast(rows, dtype)), TILE)


@pytest.mark.parametrize("layout", [TILE, ROW_MAJOR], ids=str)
@each_plain_dtype
def test_transpose_of_matrices_keeps_every_bit(device, dtype, layout):
    for shape, memory in (((1, 1), DRAM), ((2, 35, 167), L1), ((1700, 1), DRAM)):
        tensor, array = put(device, shape, dtype, layout, memory)
        result = tensim.transpose(tensor)
        assert result.memory_config() == memory
        assert_holds(result, array.swapaxes(-2, -1), layout)


@pytest.mark.parametrize("layout", [TILE, ROW_MAJOR], ids=str)
def test_transpose_of_any_two_dimensions(device, layout):
    tensor, array = put(device, (2, 3, 2, 5, 34), tensim.bfloat16, layout)
    for dims in ((0, 1), (2, 0), (1, -2), (-1, 1), (2, 3), (4, 2), (3, -2), (4, 4)):
        assert_holds(tensim.transpose(tensor, *dims), array.swapaxes(*dims), layout)


def test_long_rows_change_places_in_pieces(device):
    tensor, array = put(device, (2, 3, 20011), tensim.int32, ROW_MAJOR)
    assert_holds(tensim.transpose(tensor, 0, 1), array.swapaxes(0, 1), ROW_MAJOR)


@each_block_float
def test_transpose_of_block_floats(device, dtype, bits):
    """No grouping of these integers into blocks has to round them."""
    array = np.random.RandomState(3).randint(1 - 2**bits, 2**bits, (3, 2, 33, 18))
    tensor = tensim.from_numpy(array, dtype, device=device)
    for dims in ((0, 1), (1, 2), (2, 3), (1, 3)):
        result = tensim.transpose(tensor, *dims)
        assert result.dtype == dtype
        np.testing.assert_array_equal(tensim.to_numpy(result), array.swapaxes(*dims))


def test_work_is_split_over_the_whole_grid(open_device):
    device = open_device(grid=None)
    rows, array = put(device, (320, 448), tensim.bfloat16, ROW_MAJOR)
    assert_holds(tensim.untilize(tensim.transpose(tensim.tilize(rows))), array.T, ROW_MAJOR)


def test_a_cached_program_takes_new_tensors_on_either_queue(device):
    for queue_id, array in enumerate(np.arange(2 * 60).reshape(2, 3, 4, 5)):
        tensor = tensim.from_numpy(array, device=device, queue_id=queue_id)
        output = tensim.empty((5, 4, 3), tensim.int32, device=device, memory_config=L1)
        tensim.transpose(tensor, dim0=0, dim1=2, queue_id=queue_id, output_tensor=output)
        np.testing.assert_array_equal(tensim.to_numpy(output, queue_id), array.swapaxes(0, 2))


def test_mistakes_are_refused_before_anything_runs(device):
    rows = tensim.empty((2, 3, 4), tensim.int32, ROW_MAJOR, device=device)
    tiles = tensim.empty((4, 4), device=device)
    floats = tensim.empty((2, 3, 4), tensim.float32, device=device)
    for call, problem in [
        (lambda: tensim.tilize(tiles), "tilize: the input is in tile layout"),
        (lambda: tensim.untilize(rows), "untilize: the input is in row-major layout"),
        (lambda: tensim.tilize(rows, tensim.float32, output_tensor=rows), "tilize: .*tile layout"),
        (lambda: tensim.tilize(rows, output_tensor=floats), "tilize: .*float32"),
        (lambda: tensim.transpose(rows, 0, 3), "transpose: .*3"),
        (lambda: tensim.transpose(rows, 0, 2, output_tensor=tiles), "transpose: "),
        (lambda: tensim.transpose(tiles, output_tensor=tiles), "cannot be one of the inputs"),
    ]:
        with pytest.raises((ValueError, IndexError), match=problem):
            call()
    tensim.synchronize_device(device)
    assert not tensim.get_operation_records(device)


@each_plain_dtype
def test_remap_race_sequence_as_three_operations(open_device, dtype):
    device = open_device(check=True)
    rows, array = put(device, (32, 32), dtype, ROW_MAJOR)
    for _ in range(2):  # The second time, DEST starts as untilize left it.
        assert_holds(tensim.untilize(tensim.transpose(tensim.tilize(rows))), array.T, ROW_MAJOR)


@pytest.mark.parametrize("dtype", [tensim.bfloat16, tensim.float32], ids=str)
def test_remap_race_sequence_as_one_kernel(open_device, dtype):
    device = open_device(check=True)
    rows, array = put(device, (32, 32), dtype, ROW_MAJOR)
    output = tensim.empty((32, 32), dtype, ROW_MAJOR, device=device)
    wide, core, role = dtype == tensim.float32, (0, 0), tensim.KernelRole
    program = tensim.Program()
    program.create_circular_buffer(core, 24, dtype, pages=1, unpack_to_dest=wide)
    program.create_kernel(ROOT / "tests/llk/kernels/transpose_rows.cpp", core, role.COMPUTE,
                          fp32_dest_acc_en=wide)
    for index, mover, tensor in ((0, role.READER, rows), (16, role.WRITER, output)):
        program.create_circular_buffer(core, index, dtype, pages=32, unpack_to_dest=wide,
                                       page_bytes=rows.spec.page_bytes)
        source = ROOT / f"llk/kernels/common/{mover.name.lower()}.cpp"
        kernel = program.create_kernel(source, core, mover)
        program.set_common_runtime_args(kernel, [tensor.buffer_address(), 1])
        program.set_runtime_args(kernel, core, [0, 32])
    tensim.enqueue_program(device, program)
    assert_holds(output, array.T, ROW_MAJOR)
