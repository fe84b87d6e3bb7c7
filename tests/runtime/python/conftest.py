"""Every test runs on both chips, in both modes, and the modes must agree on data and cycles."""

import hashlib

import pytest
import tensim

MODES = {"async_off": False, "async_on": True}
observed = {}


@pytest.fixture(params=MODES)
def mode(request):
    return request.param


@pytest.fixture(params=["blackhole", "wormhole"])
def chip(request):
    return request.param


@pytest.fixture
def open_device(request, monkeypatch, chip, mode):
    """tensim.open_device for this chip and mode, by default with 3 by 2 cores and two queues."""
    devices = []
    reads = []
    to_numpy = tensim.to_numpy

    def recording_to_numpy(*args, **kwargs):
        array = to_numpy(*args, **kwargs)
        reads.append(hashlib.sha256(array.tobytes()).hexdigest())
        return array

    def open_one(**options):
        usual = {"chip": chip, "grid": (3, 2), "num_command_queues": 2}
        devices.append(tensim.open_device(enable_async=MODES[mode], **(usual | options)))
        return devices[-1]

    monkeypatch.setattr(tensim, "to_numpy", recording_to_numpy)
    yield open_one

    timelines = []
    for device in devices:
        tensim.close_device(device)
        records = tensim.get_operation_records(device)
        timelines.append([device.cycles(), [(r.name, r.start_cycle, r.end_cycle) for r in records]])
    if request.node.get_closest_marker("depends_on_wall_time"):
        return
    first = observed.setdefault(request.node.nodeid.replace(mode, ""), (reads, timelines))
    assert (reads, timelines) == first, "the two modes differ"


@pytest.fixture
def device(open_device):
    return open_device()


def pytest_configure(config):
    config.addinivalue_line("markers", "depends_on_wall_time: the two modes need not agree")
