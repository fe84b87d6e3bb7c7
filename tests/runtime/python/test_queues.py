import numpy as np
import pytest
import tensim
from programs import fill, integers, values_in

LONG = 30_000


def end_of(device, queue_id):
    return tensim.event_synchronize(tensim.record_event(device, queue_id))


def test_a_queue_is_in_order(device):
    tensor = integers(device)
    fill(tensor, 1, delay=3000)
    doubled = tensor + tensor
    tensim.copy_host_to_device_tensor(np.full((64, 64), 5), tensor)
    assert (values_in(doubled), values_in(tensor)) == ({2}, {5})


@pytest.mark.parametrize("ordered", [False, True])
def test_only_an_event_orders_the_queues(device, ordered):
    tensor = integers(device, 1)
    tensim.synchronize_device(device)
    fill(tensor, 2, delay=LONG)
    if ordered:
        tensim.wait_for_event(1, tensim.record_event(device, 0))
    assert values_in(tensor, queue_id=1) == {2 if ordered else 1}


def test_a_transfer_overlaps_compute_on_the_other_queue(open_device):
    def elapsed(transfer_queue):
        device = open_device()
        fill(tensim.empty((32, 32), tensim.int32, device=device), 1, delay=LONG)
        integers(device, shape=(256, 512), queue_id=transfer_queue)
        tensim.synchronize_device(device)
        return device.cycles(), tensim.get_operation_records(device)[0].cycles

    (serial, compute), (overlapped, compute_beside) = elapsed(0), elapsed(1)
    assert compute == compute_beside == overlapped
    assert serial > compute + 10_000


def test_a_transfer_takes_the_links_time(device, chip):
    latency, bytes_per_cycle = {"blackhole": (900, 48000 / 1350), "wormhole": (670, 24)}[chip]
    integers(device, shape=(256, 256))
    one = end_of(device, 0)
    assert one == pytest.approx(latency + 256 * 256 * 4 / bytes_per_cycle, abs=10)
    kept = [integers(device, shape=(256, 256), queue_id=queue_id) for queue_id in (0, 1)]
    tensim.synchronize_device(device)
    assert device.cycles() - one == pytest.approx(len(kept) * one - latency, abs=10)


def test_work_starts_when_the_host_last_waited(device):
    tensor = tensim.empty((32, 32), tensim.int32, device=device)
    fill(tensor, 1, delay=2000)
    first = tensim.record_event(device)
    integers(device, shape=(512, 512))
    fired = tensim.event_synchronize(first)
    assert device.cycles() == fired
    fill(tensor, 2, queue_id=1)
    assert [record.start_cycle for record in tensim.get_operation_records(device)] == [0, fired]


def test_programs_of_two_queues_take_turns(device):
    tensors = [tensim.empty((32, 32), tensim.int32, device=device) for _ in range(3)]
    for tensor, queue_id in zip(tensors, (1, 0, 1)):
        fill(tensor, 1, queue_id=queue_id)
    records = tensim.get_operation_records(device)
    assert [record.queue_id for record in records] == [1, 0, 1]
    assert [record.start_cycle for record in records[1:]] == [r.end_cycle for r in records[:-1]]


def test_polling_an_event_gets_there(device):
    fill(integers(device), 1, delay=LONG)
    event = tensim.record_event(device)
    polls = 0
    while not tensim.event_query(event):
        polls += 1
    assert polls > 10
    assert device.cycles() == tensim.event_synchronize(event)


def test_the_usual_pipeline_of_two_queues(device):
    source = tensim.empty((64, 64), tensim.int32, device=device)
    consumed = tensim.record_event(device, 0)
    results = []
    for number in range(4):
        tensim.wait_for_event(1, consumed)
        tensim.copy_host_to_device_tensor(np.full((64, 64), number), source, queue_id=1)
        tensim.wait_for_event(0, tensim.record_event(device, 1))
        doubled = source + source
        consumed = tensim.record_event(device, 0)
        results.append(doubled + 1)
    assert [values_in(result) for result in results] == [{1}, {3}, {5}, {7}]


def test_a_composite_stays_on_its_queue(device):
    rows = integers(device, 3, layout=tensim.ROW_MAJOR_LAYOUT, queue_id=1)
    assert values_in(tensim.add(rows, rows, queue_id=1), queue_id=1) == {6}
    records = tensim.get_operation_records(device)
    assert len(records) > 2
    assert {record.queue_id for record in records} == {1}


@pytest.mark.parametrize("queue_id", [1, -1, 2**40])
def test_a_queue_that_is_not_there(open_device, queue_id):
    device = open_device(num_command_queues=1)
    tensor = integers(device)
    calls = [
        lambda: tensim.relu(tensor, queue_id=queue_id),
        lambda: tensim.to_numpy(tensor, queue_id=queue_id),
        lambda: integers(device, queue_id=queue_id),
        lambda: tensim.record_event(device, queue_id),
        lambda: tensim.wait_for_event(queue_id, tensim.record_event(device)),
        lambda: tensim.synchronize_device(device, queue_id),
    ]
    for call in calls:
        with pytest.raises(ValueError, match=f"there is no queue {queue_id}"):
            call()
    assert tensim.get_operation_records(device) == []


@pytest.mark.parametrize("seed", range(3))
def test_random_use_of_both_queues(device, seed):
    """Whatever the races, the modes agree, which the fixture checks. Ordered work is right."""
    random = np.random.default_rng(seed)
    shared = [integers(device, queue_id=queue_id) for queue_id in (0, 1)]
    counters = [integers(device, queue_id=queue_id) for queue_id in (0, 1)]
    counts = [0, 0]
    events = [tensim.record_event(device)]
    for step in range(40):
        queue_id, action = random.integers(2), random.integers(7)
        tensor, event = shared[random.integers(2)], events[random.integers(len(events))]
        if action == 0:
            fill(tensor, step, delay=random.integers(3000), queue_id=queue_id)
        elif action == 1:
            tensim.copy_host_to_device_tensor(np.full((64, 64), step), tensor, queue_id)
        elif action == 2:
            tensim.to_numpy(tensor, queue_id)
        elif action == 3:
            events.append(tensim.record_event(device, queue_id))
        elif action == 4:
            tensim.wait_for_event(queue_id, event)
        elif action == 5:
            tensim.event_query(event)
        else:
            counters[queue_id] = tensim.add(counters[queue_id], 1, queue_id=queue_id)
            counts[queue_id] += 1
    assert [values_in(counters[queue], queue) for queue in (0, 1)] == [{counts[0]}, {counts[1]}]
