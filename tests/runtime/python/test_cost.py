import json
import os
import subprocess

import pytest
import tensim
from cases import CASES, ODD, tensors_for
from programs import program_of, values_in

L1 = tensim.L1_MEMORY_CONFIG
CIRCULAR_BUFFER_BASE = 0x20100


def query(*words, status=0):
    result = subprocess.run([os.environ["TENSIM"], "query", *words], capture_output=True, text=True)
    assert result.returncode == status, result.stderr
    return json.loads(result.stdout) if status == 0 else result.stderr


@pytest.mark.parametrize("memory", [tensim.DRAM_MEMORY_CONFIG, L1], ids=["dram", "l1"])
def test_the_answers_are_those_of_a_run(device, memory):
    """The device has a history and holds data, and that of the question has neither."""
    for name, arguments, keywords in CASES:
        keywords = keywords | {"memory_config": memory}
        inputs = tensors_for(device, arguments)
        before = len(tensim.get_operation_records(device))
        held, start = device.memory_usage(tensim.BufferType.L1).allocated, device.cycles()
        output = getattr(tensim, name)(*inputs, **keywords)
        records = tensim.get_operation_records(device)[before:]

        question = {"device": device, **keywords}
        assert (
            tensim.get_op_perf_cycles(name, *arguments, **question) == device.cycles() - start
        ), name
        assert tensim.is_op_legal(name, *arguments, **question).output == output.spec
        usage = tensim.get_op_l1_usage(name, *arguments, **question)
        assert usage.output == device.memory_usage(tensim.BufferType.L1).allocated - held
        assert usage.circular_buffers == max(record.circular_buffer_bytes for record in records)
        assert usage.tensors == max(record.l1_tensor_bytes for record in records) - held
        assert (
            usage.peak == max(r.circular_buffer_bytes + r.l1_tensor_bytes for r in records) - held
        )
        assert (usage.output > 0) == (memory == L1)
        del output


def test_kernels_keep_within_the_circular_buffers_that_are_reported(open_device):
    device = open_device(grid=(1, 1))
    answer = tensim.empty((1,), tensim.int32, tensim.ROW_MAJOR_LAYOUT, device=device)
    for name, arguments, keywords in CASES:
        inputs = tensors_for(device, arguments)
        end = CIRCULAR_BUFFER_BASE
        end += tensim.get_op_l1_usage(name, *inputs, **keywords, device=device).circular_buffers
        span = [CIRCULAR_BUFFER_BASE, end + 8192, answer.buffer_address()]
        tensim.enqueue_program(device, program_of("survey_l1.cpp", [1, *span]))
        getattr(tensim, name)(*inputs, **keywords)
        tensim.enqueue_program(device, program_of("survey_l1.cpp", [0, *span]))
        assert CIRCULAR_BUFFER_BASE < values_in(answer).pop() <= end, name


def test_the_reason_is_what_a_run_raises(device):
    huge = tensim.TensorSpec((8192, 8192))
    for name, arguments, keywords in [
        ("matmul", [ODD, ODD], {}),
        ("exp", [tensim.TensorSpec((32, 32), tensim.int32)], {}),
        ("div", [ODD, ODD], {"round_mode": "up"}),
        ("relu", [huge], {"memory_config": L1}),
        ("relu", [ODD], {"queue_id": 2}),
    ]:
        answer = tensim.is_op_legal(name, *arguments, **keywords, device=device)
        assert not answer and answer.output is None
        inputs = [tensim.empty(spec.shape, spec.dtype, device=device) for spec in arguments]
        with pytest.raises((ValueError, MemoryError)) as raised:
            getattr(tensim, name)(*inputs, **keywords)
        assert answer.reason == str(raised.value)
        with pytest.raises(raised.type):
            tensim.get_op_perf_cycles(name, *arguments, **keywords, device=device)


def test_a_function_of_several_operations(device):
    def chain(x, scale):
        return tensim.exp(tensim.multiply(x, scale, memory_config=L1))

    on = {"chip": device.arch(), "grid": (3, 2)}
    chain(*tensors_for(device, [ODD]), 2)
    cycles = sum(record.cycles for record in tensim.get_operation_records(device))
    assert tensim.get_op_perf_cycles(chain, ODD, scale=0.5, **on) == cycles
    usage = tensim.get_op_l1_usage(chain, ODD, 2, **on)
    assert (usage.tensors, usage.output) == (2 * 2 * 2048, 2 * 2048)


def test_the_cache_tells_questions_apart(device):
    matrix = tensim.TensorSpec((128, 128))
    answers = [
        tensim.get_op_perf_cycles(tensim.matmul, matrix, matrix, math_fidelity=fidelity, **on)
        for on in ({"chip": device.arch(), "grid": grid} for grid in [(1, 1), (2, 2), (1, 1)])
        for fidelity in ("LoFi", "HiFi4")
    ]
    assert len(set(answers[:4])) == 4
    assert answers[4:] == answers[:2]


def test_the_command_gives_the_same_answers(device):
    words = "[45,70] 70X33:BFloat8_b:L1 math_fidelity=hifi2 memory_config=l1 --grid 3x2".split()
    _, (_, right), keywords = next(case for case in CASES if case[0] == "matmul")
    question = ("matmul", tensim.TensorSpec((45, 70)), right)
    keywords = keywords | {"memory_config": L1, "device": device}
    usage = tensim.get_op_l1_usage(*question, **keywords)
    assert query("matmul", *words, "--chip", device.arch()) == {
        "format": 1,
        "op": "matmul",
        "chip": device.arch(),
        "grid": [3, 2],
        "legal": True,
        "reason": None,
        "output": {"shape": [45, 33], "dtype": "bfloat16", "layout": "tile", "memory": "l1"},
        "l1_usage": {
            key: getattr(usage, key) for key in ("circular_buffers", "tensors", "peak", "output")
        },
        "cycles": tensim.get_op_perf_cycles(*question, **keywords),
    }


def test_the_command_on_what_is_wrong(mode):
    illegal = query("matmul", "32x40", "32x40")
    assert not illegal["legal"] and "40" in illegal["reason"] and illegal["cycles"] is None
    assert query("add", "0x20,0x40", "-1.5", "--no-cycles")["output"]["shape"] == [32, 64]
    assert query("sum", "4x5x6", "dim=0,-1", "--no-cycles")["output"]["shape"] == [5]
    for words, problem in {
        "frobnicate 32x32": "no operation called 'frobnicate'",
        "relu 32xx32": "not a list of integers",
        "relu 32x32:float64": "'float64' is not one of bfloat16",
        "relu 32x32 32x32": "no parameter left",
        "add 32x32": "is missing",
        "div 32x32 2 accurate_mode=perhaps": "must be true or false",
        "relu 32x32 --grid 99x1": "not 99 by 1",
        "relu 32x32 --chip none": "no chip is called",
    }.items():
        assert problem in query(*words.split(), status=2)
