import csv

import numpy as np
import pytest
import tensim
from programs import fill, integers


def profile(device, folder):
    tensim.dump_device_profiler(device, folder)
    with open(folder / "ops_perf_results.csv", newline="") as file:
        operations = list(csv.DictReader(file))
    with open(folder / "profile_log_device.csv", newline="") as file:
        return operations, file.readline(), list(csv.DictReader(file))


def test_both_files(open_device, chip, tmp_path):
    device = open_device(enable_profiler=True)
    a = tensim.from_numpy(np.ones((2, 40, 64)), tensim.bfloat16, device=device)
    b = tensim.from_numpy(np.ones((64, 70)), tensim.bfloat8_b, device=device)
    for _ in range(2):
        tensim.matmul(a, b, math_fidelity="HiFi2", memory_config=tensim.L1_MEMORY_CONFIG)
    fill(integers(device), 1, delay=1000)
    operations, preamble, zones = profile(device, tmp_path / "new" / "folder")
    records = tensim.get_operation_records(device)

    arch = {"blackhole": "blackhole", "wormhole": "wormhole_b0"}[chip]
    assert preamble == f"ARCH: {arch}, CHIP_FREQ[MHz]: {device.clock_mhz()}, Max Compute Cores: 6\n"
    expected = {
        "OP CODE": "Matmul",
        "DEVICE ARCH": arch,
        "MATH FIDELITY": "HiFi2",
        "CORE COUNT": str(records[0].core_count),
        "INPUT_0_Z_PAD[LOGICAL]": "2[2]",
        "INPUT_0_Y_PAD[LOGICAL]": "64[40]",
        "INPUT_1_DATATYPE": "BFLOAT8_B",
        "INPUT_1_MEMORY": "DEV_0_DRAM_INTERLEAVED",
        "OUTPUT_0_X_PAD[LOGICAL]": "96[70]",
        "OUTPUT_0_MEMORY": "DEV_0_L1_INTERLEAVED",
    }
    assert {column: operations[0][column] for column in expected} == expected
    assert [row["PROGRAM CACHE HIT"] for row in operations] == ["False", "True", "False"]
    assert operations[0]["PROGRAM HASH"] == operations[1]["PROGRAM HASH"]
    assert int(operations[2]["OP TO OP LATENCY [ns]"]) > 0

    for row, record in zip(operations, records, strict=True):
        nanoseconds = record.cycles * 1000 / device.clock_mhz()
        assert int(row["DEVICE KERNEL DURATION [ns]"]) == pytest.approx(nanoseconds, abs=0.5)
        own = [zone for zone in zones if zone["run host ID"] == row["GLOBAL CALL COUNT"]]
        times = [int(zone["time[cycles since reset]"]) for zone in own]
        assert min(times) == record.start_cycle
        assert record.end_cycle - 40 < max(times) <= record.end_cycle
        assert len({(zone["core_x"], zone["core_y"]) for zone in own}) == record.core_count
    assert all(len(zone) == 15 and None not in zone.values() for zone in zones)
    assert {zone["RISC processor type"] for zone in zones} == {
        "BRISC",
        "NCRISC",
        "TRISC_0",
        "TRISC_1",
        "TRISC_2",
    }
    start, end = (zone for zone in zones if zone["zone name"] == '\'=delay, "quoted"')
    assert (start["type"], end["type"]) == ("ZONE_START", "ZONE_END")
    assert (
        1000 <= int(end["time[cycles since reset]"]) - int(start["time[cycles since reset]"]) < 1150
    )


def test_profiling_changes_no_cycle(open_device):
    devices = open_device(enable_profiler=True), open_device()
    for device in devices:
        tensim.to_numpy(tensim.relu(integers(device)))
    assert devices[0].cycles() == devices[1].cycles()


def test_what_cannot_be_written(open_device, tmp_path):
    with pytest.raises(ValueError, match="without enable_profiler"):
        tensim.dump_device_profiler(open_device(), tmp_path)
    (tmp_path / "file").write_text("kept")
    with pytest.raises(ValueError, match="file/ops_perf_results.csv"):
        tensim.dump_device_profiler(open_device(enable_profiler=True), tmp_path / "file")
    assert (tmp_path / "file").read_text() == "kept"
