import inspect

import numpy as np
import pytest
import tensim
from cases import CASES, tensors_for
from programs import integers, values_in


def empty_like(tensor, **changes):
    like = {"shape": tensor.shape, "dtype": tensor.dtype, "layout": tensor.layout}
    return tensim.empty(**({"device": tensor.device()} | like | changes))


def test_the_cases_cover_every_operation(mode):
    operations = {
        function.__name__
        for function in vars(tensim).values()
        if inspect.isbuiltin(function)
        and "output_tensor=None" in (function.__text_signature__ or "")
    }
    assert operations == {name for name, _, _ in CASES}


def test_every_operation_takes_a_queue_and_an_output(device):
    for name, arguments, keywords in CASES:
        operation = getattr(tensim, name)
        expected = operation(*tensors_for(device, arguments), **keywords)
        before = len(tensim.get_operation_records(device))
        output = empty_like(expected)
        inputs = tensors_for(device, arguments, queue_id=1)
        assert operation(*inputs, **keywords, queue_id=1, output_tensor=output) is output
        assert tensim.to_numpy(output, 1).tobytes() == tensim.to_numpy(expected).tobytes(), name
        records = tensim.get_operation_records(device)[before:]
        assert {(record.queue_id, record.program_cache_hit) for record in records} == {(1, True)}


def test_every_operation_refuses_a_wrong_output(open_device):
    device, other = open_device(), open_device()
    for name, arguments, keywords in CASES:
        operation = getattr(tensim, name)
        inputs = tensors_for(device, arguments)
        right = operation(*inputs, **keywords)
        before = len(tensim.get_operation_records(device))
        for wrong in {"shape": (3, 3)}, {"dtype": tensim.float32}, {"device": other}:
            with pytest.raises(ValueError, match=f"^{name}: "):
                operation(*inputs, **keywords, output_tensor=empty_like(right, **wrong))

        assert len(tensim.get_operation_records(device)) == before


def test_the_cache_holds_a_program_for_each_kind_of_call(device):
    for value in 1, 2:
        assert values_in(integers(device, value) + value) == {2 * value}
    assert device.num_program_cache_entries() == 1
    tensim.add(integers(device, shape=(64, 65)), 1)
    tensim.add(integers(device), 1, memory_config=tensim.L1_MEMORY_CONFIG)
    assert device.num_program_cache_entries() == 3
    queued = integers(device, 4) + 4
    device.clear_program_cache()
    assert device.num_program_cache_entries() == 0
    assert values_in(queued) == {8}
    hits = [record.program_cache_hit for record in tensim.get_operation_records(device)]
    assert hits == [False, True, False, False, True]


def test_only_some_operations_work_in_place(device):
    tensor = tensim.from_numpy(np.full((32, 32), 2), tensim.bfloat16, device=device)
    assert values_in(tensim.multiply(tensor, tensor, output_tensor=tensor)) == {4}
    with pytest.raises(ValueError, match="^matmul: the output cannot be one of the inputs"):
        tensim.matmul(tensor, tensor, output_tensor=tensor)


def test_ttnns_compute_kernel_config(device):
    x = tensim.from_numpy(np.full((32, 32), 1.7), tensim.bfloat16, device=device)
    lofi = tensim.MathFidelity.LoFi
    config = tensim.WormholeComputeKernelConfig(math_fidelity=lofi, packer_l1_acc=True)
    configured = values_in(tensim.matmul(x, x, compute_kernel_config=config))
    assert configured == values_in(tensim.matmul(x, x, math_fidelity=lofi, fp32_dest_acc_en=False))
    assert configured != values_in(x @ x)


def test_operators_and_numpy_scalars(device):
    x = tensim.from_numpy(np.full((2, 2), 4.0), device=device)
    results = [x + 1, 1 + x, x - np.float32(1), np.int64(2) * x, x * x, x / 2, x @ x]
    assert [values_in(result) for result in results] == [{5}, {5}, {3}, {8}, {16}, {2}, {32}]


@pytest.mark.parametrize(
    "call, problem",
    [
        (lambda x: tensim.relu(), "relu: 'input_tensor' is missing"),
        (lambda x: tensim.relu(x, x), "takes at most 1"),
        (lambda x: tensim.relu(x, input_tensor=x), "'input_tensor' is given twice"),
        (lambda x: tensim.relu(x, cq_id=1), "no parameter 'cq_id'"),
        (lambda x: tensim.relu(np.ones(3)), "cannot be a numpy.ndarray"),
        (lambda x: tensim.relu(None), "must be a tensor"),
        (lambda x: tensim.add(x, "1"), "must be a tensor or a number"),
        (lambda x: tensim.relu(x, queue_id="0"), "queue_id cannot be a str"),
        (lambda x: tensim.relu(x, output_tensor=3), "output_tensor cannot be a int"),
    ],
)
def test_a_wrong_call_is_a_type_error(device, call, problem):
    with pytest.raises(TypeError, match=problem):
        call(integers(device))
