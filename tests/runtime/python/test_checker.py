import pytest
import tensim
from cases import CASES, tensors_for
from programs import BEHAVE, CORE, HANG, KERNELS, RACE, integers, misbehave, values_in


def run_every_operation(device):
    return [
        tensim.to_numpy(
            getattr(tensim, name)(*tensors_for(device, arguments), **keywords)
        ).tobytes()
        for name, arguments, keywords in CASES
    ]


def test_the_checker_and_jitter_change_no_result(open_device):
    plain, checked, jittered = open_device(), open_device(check=True), open_device(jitter_seed=3)
    expected = run_every_operation(plain)
    assert run_every_operation(checked) == expected
    assert (tensim.get_findings(checked), checked.cycles()) == ([], plain.cycles())
    assert run_every_operation(jittered) == expected
    assert jittered.cycles() != plain.cycles()


def test_a_race_is_raised_once_and_the_device_carries_on(open_device):
    device = open_device(check=True)
    tensor = integers(device, 3)
    misbehave(device, RACE)
    with pytest.raises(
        tensim.DeviceError, match=r"(?s)^misbehave: noc: .*misbehave.cpp:\d"
    ) as raised:
        tensim.to_numpy(tensor)
    assert raised.value.kind == "race"
    assert values_in(tensor) == {3}
    (finding,) = tensim.get_findings(device)
    assert (finding.operation, finding.kind, finding.severity) == ("misbehave", "noc", "error")


def test_two_kernels_on_one_noc_run_with_a_warning(open_device):
    program = tensim.Program()
    program.create_circular_buffer(CORE, 0, tensim.float32, pages=1)
    for role in tensim.KernelRole.READER, tensim.KernelRole.WRITER:
        kernel = program.create_kernel(
            KERNELS / "misbehave.cpp", CORE, role, defines={"NOC_INDEX": "0"}
        )
        program.set_runtime_args(kernel, CORE, [BEHAVE])
    checked = open_device(check=True)
    tensim.enqueue_program(checked, program)
    (finding,) = tensim.get_findings(checked)
    assert (finding.kind, finding.severity) == ("noc", "warning")
    assert "both use NoC 0 on core (0, 0)" in finding.message

    plain = open_device()
    program.set_runtime_args(kernel, CORE, [HANG])
    with pytest.raises(tensim.DeviceError, match="(?s)deadlock.*both use NoC 0"):
        tensim.enqueue_program(plain, program)
        tensim.synchronize_device(plain)


def test_suppressions(open_device, tmp_path):
    file = tmp_path / "known.yaml"
    file.write_text("format: 1\nsuppress:\n  - {kind: noc, file: misbehave.cpp}\n")
    device = open_device(check=True, suppressions=file)
    misbehave(device, RACE)
    assert tensim.get_findings(device) == []
    file.write_text("format: 1\nsuppress:\n  - {colour: red}\n")
    with pytest.raises(ValueError, match="known.yaml:3"):
        open_device(check=True, suppressions=file)


def test_without_the_checker(device):
    misbehave(device, RACE)
    tensim.synchronize_device(device)
    with pytest.raises(ValueError, match="opened without check"):
        tensim.get_findings(device)
