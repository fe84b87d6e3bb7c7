"""Custom programs for the tests of the runtime itself."""

from pathlib import Path

import numpy as np
import tensim

KERNELS = Path(__file__).resolve().parent.parent / "kernels"
CORE = (0, 0)
HANG, WILD_STORE, RACE, BEHAVE = range(4)
_made = {}


def program_of(source, arguments):
    """One writer. The program is kept, so that its kernel is looked up only once."""
    if source not in _made:
        program = tensim.Program()
        program.create_circular_buffer(CORE, 0, tensim.float32, pages=1)
        program.create_semaphore(CORE)
        program.create_kernel(KERNELS / source, CORE, tensim.KernelRole.WRITER)
        _made[source] = program
    _made[source].set_runtime_args(0, CORE, arguments)
    return _made[source]


def fill(tensor, value, delay=0, queue_id=0):
    in_dram = tensor.memory_config() == tensim.DRAM_MEMORY_CONFIG
    spec = tensor.spec
    arguments = [tensor.buffer_address(), in_dram, spec.page_count, spec.page_bytes, value, delay]
    tensim.enqueue_program(tensor.device(), program_of("fill.cpp", arguments), queue_id, "fill")


def misbehave(device, mistake, queue_id=0):
    tensim.enqueue_program(device, program_of("misbehave.cpp", [mistake]), queue_id, "misbehave")


def integers(device, value=0, shape=(64, 64), **options):
    return tensim.from_numpy(np.full(shape, value, np.int32), device=device, **options)


def values_in(tensor, queue_id=0):
    return set(tensim.to_numpy(tensor, queue_id=queue_id).flat)
