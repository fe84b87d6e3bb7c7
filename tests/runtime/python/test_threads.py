"""No result depends on the number of host threads."""

import numpy as np
import pytest
import tensim


@pytest.mark.parametrize("watched", [False, True])
def test_two_threads_agree_with_one(open_device, monkeypatch, watched):
    monkeypatch.setenv("TENSIM_TEST_THREADS", "1")
    values = np.random.default_rng(1).standard_normal((96, 96), np.float32)
    outcomes = []
    for threads in (1, 2):
        device = open_device(threads=threads, grid=(3, 3), check=watched, stalls=watched)
        a = tensim.from_numpy(values, dtype=tensim.bfloat16, device=device)
        result = tensim.to_numpy(a @ a)
        np.testing.assert_allclose(result, values @ values, atol=0.5)
        (record,) = tensim.get_operation_records(device)
        assert record.core_count > 1
        findings = [finding.message for finding in tensim.get_findings(device)] if watched else []
        outcomes.append((result.tobytes(), record.end_cycle, record.stalls, findings))
    assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize("threads", [0, -1, 257])
def test_bad_counts_are_refused(threads):
    with pytest.raises(ValueError, match="threads"):
        tensim.open_device(threads=threads)
