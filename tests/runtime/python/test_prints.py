"""Kernels of custom programs can print, and take the cycles that they would without."""

import functools
import re

import pytest
import tensim
from programs import CORE, KERNELS, integers


@functools.cache
def printing_program(define):
    program = tensim.Program()
    program.create_circular_buffer(CORE, 0, tensim.float32, pages=1)
    program.create_kernel(KERNELS / "print.cpp", CORE, tensim.KernelRole.READER,
                          defines={define: "1"})
    return program


def printed_by(device, define, memory, capfd):
    tensor = integers(device, 10, memory_config=memory)
    program = printing_program(define)
    program.set_runtime_args(0, CORE, [tensor.buffer_address(), memory == tensim.DRAM_MEMORY_CONFIG,
                                       tensor.spec.page_bytes])
    tensim.enqueue_program(device, program, 0, "printer")
    tensim.synchronize_device(device)
    (record,) = tensim.get_operation_records(device)
    output, errors = capfd.readouterr()
    lines = re.findall(r"^\[1,\d ncrisc cycle (\d+)\] (.*)$", output, re.M)
    assert all(record.start_cycle < int(cycle) for cycle, _ in lines)
    return [text for _, text in lines], "a run of their own" in errors, record.end_cycle


@pytest.mark.parametrize("memory", [tensim.DRAM_MEMORY_CONFIG, tensim.L1_MEMORY_CONFIG],
                         ids=["dram", "l1"])
def test_prints_cost_no_cycles(open_device, memory, capfd):
    silent, plain, computing = (printed_by(open_device(), define, memory, capfd)
                                for define in ("TENSIM_NO_PRINT", "PLAIN", "COMPUTES"))
    assert silent[:2] == ([], False)
    assert plain == (["read"], False, silent[2])
    assert computing == (["read", "2.5"], True, silent[2])
