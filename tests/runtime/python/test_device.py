import concurrent.futures
import gc
import os
import signal
import threading
import time

import numpy as np
import pytest
import tensim
from programs import HANG, WILD_STORE, fill, integers, misbehave, values_in

FOR_EVER = 2**31


def test_the_manuals_example(open_device):
    device = open_device(grid=None)
    a = tensim.from_numpy(np.ones((64, 96), np.float32), dtype=tensim.bfloat16, device=device)
    out = tensim.relu(a)
    tensim.synchronize_device(device)
    tensim.div(a, a, accurate_mode=True, round_mode="trunc", queue_id=1, output_tensor=out)
    assert np.array_equal(tensim.to_numpy(out, queue_id=1), np.ones((64, 96)))


def test_the_default_grid_is_the_whole_chip(open_device, chip):
    device = open_device(grid=None)
    assert device.arch() == chip
    columns, rows = device.compute_with_storage_grid_size()
    assert (columns, rows) == {"blackhole": (14, 10), "wormhole": (8, 10)}[chip]
    corner = device.worker_core_from_logical_core((columns - 1, rows - 1))
    assert tuple(corner) == {"blackhole": (16, 11), "wormhole": (9, 11)}[chip]


@pytest.mark.parametrize(
    "options, problem",
    [
        ({"chip": "grayskull"}, "no chip is called 'grayskull'"),
        ({"grid": (15, 1)}, "not 15 by 1"),
        ({"grid": (0, 1)}, "not 0 by 1"),
        ({"grid": (-1, 1)}, "not a pair"),
        ({"num_command_queues": 3}, "1 or 2 command queues"),
        ({"num_command_queues": 0}, "1 or 2 command queues"),
    ],
)
def test_wrong_options_are_refused(open_device, options, problem):
    with pytest.raises(ValueError, match=problem):
        open_device(**options)


def test_a_chip_description_changes_the_cycles(open_device, chip, tmp_path):
    slow = tmp_path / "slow.yaml"
    slow.write_text(f"format: 1\nbase: {chip}\nname: slow\ndram: {{latency: 2000}}\n")
    cycles = []
    for device in open_device(), open_device(chip=slow):
        tensim.relu(integers(device))
        cycles.append(tensim.get_operation_records(device)[0].cycles)
    assert cycles[1] > cycles[0] + 2000


def test_opening_in_the_background(chip, mode):
    future = tensim.open_device_async(chip=chip, enable_async=mode == "async_on")
    assert isinstance(future, concurrent.futures.Future)
    with future.result() as device:
        assert values_in(integers(device, 7)) == {7}
    assert not device.is_open()
    with pytest.raises(ValueError, match="no chip"):
        tensim.open_device_async(chip="none").result()


def test_devices_side_by_side_and_reopened(open_device):
    first, second = open_device(), open_device()
    a, b = integers(first, 1), integers(second, 2)
    assert a.buffer_address() == b.buffer_address()
    assert (values_in(a + a), values_in(b + b)) == ({2}, {4})
    with pytest.raises(ValueError, match="add: the tensors are on different devices"):
        a + b
    tensim.close_device(first)
    tensim.close_device(first)
    with pytest.raises(ValueError, match="relu: the device is closed"):
        tensim.relu(a)
    with pytest.raises(ValueError, match="the device is closed"):
        tensim.to_numpy(a)
    third = open_device()
    assert values_in(integers(third, 1) + 1) == {2}
    assert values_in(b) == {2}


def test_closing_finishes_the_work(device):
    fill(integers(device), 1, delay=5000)
    tensim.close_device(device)
    assert tensim.get_operation_records(device)[0].cycles > 5000


@pytest.mark.parametrize("mistake, kind", [(HANG, "hang"), (WILD_STORE, "undefined")])
def test_an_error_comes_back_at_the_next_blocking_call(device, mistake, kind):
    tensor = integers(device, 3)
    before = tensim.record_event(device)
    misbehave(device, mistake)
    later = tensim.relu(tensor)
    tensim.event_synchronize(before)
    with pytest.raises(tensim.DeviceError, match=r"(?s)^misbehave: .*misbehave.cpp:\d") as raised:
        tensim.to_numpy(later)
    assert raised.value.kind == kind
    with pytest.raises(tensim.DeviceError, match="^misbehave: "):
        tensim.synchronize_device(device)
    tensim.close_device(device)
    assert not device.is_open()


def test_closing_raises_an_error_that_nobody_has_seen(device):
    misbehave(device, HANG)
    with pytest.raises(tensim.DeviceError, match="^misbehave: hang"):
        tensim.close_device(device)
    assert not device.is_open()


def test_the_cycle_limit_is_for_each_program(open_device):
    device = open_device(max_cycles=40_000)
    tensor = integers(device)
    for _ in range(3):
        fill(tensor, 1, delay=15_000)
    tensim.synchronize_device(device)
    fill(tensor, 1, delay=FOR_EVER)
    with pytest.raises(tensim.DeviceError, match="^fill: hang.*max_cycles"):
        tensim.synchronize_device(device)


@pytest.mark.depends_on_wall_time
def test_ctrl_c_interrupts_a_wait_that_lets_other_threads_run(open_device):
    device = open_device(max_cycles=2**40)
    fill(integers(device), 1, delay=FOR_EVER)
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        tensim.synchronize_device(device)
    assert values_in(integers(device, 5, queue_id=1), queue_id=1) == {5}
    tensim.abandon_device(device)


@pytest.mark.depends_on_wall_time
def test_closing_after_ctrl_c_drops_the_work(open_device):
    device = open_device(max_cycles=2**40)
    fill(integers(device), 1, delay=FOR_EVER)
    threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        tensim.synchronize_device(device)
    tensim.close_device(device)
    assert tensim.get_operation_records(device) == []


def test_a_device_that_is_dropped_stops(chip, mode):
    threads = len(os.listdir("/proc/self/task"))
    device = tensim.open_device(chip, enable_async=mode == "async_on", max_cycles=2**40)
    assert len(os.listdir("/proc/self/task")) == threads + (mode == "async_on")
    fill(integers(device), 1, delay=FOR_EVER)
    del device
    gc.collect()
    while len(os.listdir("/proc/self/task")) > threads:  # The kernel lists one that has just ended.
        time.sleep(0.01)


@pytest.mark.depends_on_wall_time
def test_threads_share_a_device(device):
    def work(number):
        queue_id = number % 2
        tensor = integers(device, number, queue_id=queue_id)
        return values_in(tensim.add(tensor, 1, queue_id=queue_id), queue_id)

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [{number + 1} for number in range(8)]
