"""One bfloat16 HiFi4 product through the runtime, in a process of its own.

Usage: product.py M K N OPTIONS, where OPTIONS are open_device's in JSON. Prints figures in JSON.
"""

import json
import resource
import sys
import time
import zlib

import numpy as np
import tensim


def main() -> None:
    m, k, n = map(int, sys.argv[1:4])
    options = json.loads(sys.argv[4])
    # An earlier device compiles the kernels.
    try:
        with tensim.open_device(**options, max_cycles=1) as device:
            tensim.matmul(tensim.empty((m, k), tensim.bfloat16, device=device),
                          tensim.empty((k, n), tensim.bfloat16, device=device))
    except tensim.DeviceError:
        pass

    random = np.random.default_rng(1)
    arrays = [random.standard_normal(shape, np.float32) for shape in ((m, k), (k, n))]
    wall, cpu = time.perf_counter(), time.process_time()
    with tensim.open_device(**options) as device:
        a, b = (tensim.from_numpy(array, dtype=tensim.bfloat16, device=device) for array in arrays)
        result = tensim.to_numpy(tensim.matmul(a, b))
        record = tensim.get_operation_records(device)[-1]
    figures = {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu,
               "cycles": record.cycles,
               "tiles": record.core_count, "checksum": zlib.crc32(result.tobytes()),
               "mebibytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}
    sample = arrays[0][:32] @ arrays[1]
    if np.linalg.norm(result[:32] - sample) > 0.02 * np.linalg.norm(sample):
        sys.exit("the product is wrong")
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
