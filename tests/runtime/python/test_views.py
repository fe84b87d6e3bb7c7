import json

import pytest
import tensim
from programs import HANG, fill, integers, misbehave, values_in

first_files = {}


def files_in(folder):
    return {view: folder / f"run.{view}" for view in ("html", "trace", "vcd", "log")}


def slices_in(trace):
    return [event for event in json.loads(trace.read_text())["traceEvents"] if event["ph"] == "X"]


def two_programs(device):
    tensor = integers(device)
    fill(tensor, 3)
    assert values_in(tensim.add(tensor, tensor)) == {6}
    tensim.close_device(device)
    return tensim.get_operation_records(device)


def test_views_keep_the_device_s_time_and_change_nothing(open_device, chip, tmp_path):
    files = files_in(tmp_path)
    records = two_programs(open_device(stalls=True, **files))
    spans = [(record.name, record.start_cycle, record.cycles) for record in records]
    plain = two_programs(open_device())
    assert [(record.name, record.start_cycle, record.cycles) for record in plain] == spans
    assert plain[0].stalls is None

    slices = slices_in(files["trace"])
    assert [(s["name"], s["ts"], s["dur"]) for s in slices if s["cat"] == "program"] == spans
    for record in records:
        parts = [part for tile in record.stalls["tiles"] for part in tile["parts"]]
        assert {part["busy"] + sum(part["stalls"].values()) for part in parts} == {record.cycles}
        assert sum(part["busy"] for part in parts) == sum(
            s["dur"]
            for s in slices
            if s["cat"] == "busy" and record.start_cycle <= s["ts"] < record.end_cycle
        )
    sources = {s["args"].get("source", "") for s in slices if s["cat"] == "busy"}
    assert any("fill.cpp:" in source for source in sources)
    assert any("fill.cpp:" in (line["source"] or "") for line in records[0].stalls["lines"])
    contents = [file.read_bytes() for file in files.values()]
    assert first_files.setdefault(chip, contents) == contents, "the two modes differ"


def test_limits(open_device, tmp_path):
    trace = tmp_path / "trace.json"
    add = two_programs(open_device())[1]
    first = add.start_cycle + 10
    two_programs(open_device(trace=trace, trace_cores=[(1, 0)], trace_cycles=(first, first + 99)))
    slices = [s for s in slices_in(trace) if s["cat"] != "program"]
    assert len({s["pid"] for s in slices}) == 1
    assert min(s["ts"] for s in slices) == first
    assert max(s["ts"] + s["dur"] for s in slices) == first + 100


def test_files_are_complete_after_a_hang_and_with_no_work(open_device, tmp_path):
    files = files_in(tmp_path)
    tensim.close_device(open_device(**files))
    assert slices_in(files["trace"]) == []
    device = open_device(**files)
    misbehave(device, HANG)
    with pytest.raises(tensim.DeviceError):
        tensim.close_device(device)
    assert "poll_buffer_data" in {s["name"] for s in slices_in(files["trace"])}
    assert "misbehave: hang" in files["html"].read_text()


def test_settings_change_the_cycles_and_the_cost(open_device):
    cycles = []
    for settings in (None, {"dram.latency": 2000}):
        device = open_device(settings=settings)
        tensor = integers(device)
        tensim.add(tensor, tensor)
        cycles.append(tensim.get_operation_records(device)[0].cycles)
        assert tensim.get_op_perf_cycles("add", tensor, tensor, device=device) == cycles[-1]
    assert cycles[1] > cycles[0] + 1000


def test_bad_options_are_refused(open_device, tmp_path):
    file = tmp_path / "file"
    for options, problem in (
        ({"vcd": tmp_path / "missing/file"}, "its folder does not exist"),
        ({"vcd": file, "log": file}, "would overwrite"),
        ({"vcd": file, "trace_cores": [(3, 0)]}, "has no core"),
        ({"vcd": file, "trace_cycles": (9, 3)}, "runs backwards"),
        ({"vcd": file, "settings": {"dram.speed": 1}}, "dram.speed"),
    ):
        with pytest.raises(ValueError, match=problem):
            open_device(**options)
    assert not file.exists()
    with pytest.raises(RuntimeError, match="No space left"):
        tensim.close_device(open_device(trace="/dev/full"))


def test_coverage_is_written_as_the_device_closes(open_device, chip, tmp_path):
    two_programs(open_device(coverage=tmp_path / "coverage.json"))
    found = json.loads((tmp_path / "coverage.json").read_text())["coverage"][chip]
    assert found["runs"] == 1
    assert found["opcodes"]["PACR"] > 0 and found["opcodes"]["MVMUL"] == 0
