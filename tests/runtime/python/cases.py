"""A small call of every operation: its name, its arguments and its keywords."""

import numpy as np
import tensim

ODD = tensim.TensorSpec((2, 45, 70))
ROWS = tensim.TensorSpec((2, 45, 70), layout=tensim.ROW_MAJOR_LAYOUT)
IN_L1 = tensim.TensorSpec((70, 33), tensim.bfloat8_b, memory_config=tensim.L1_MEMORY_CONFIG)
UNARY = "relu exp reciprocal sqrt gelu trunc floor softmax".split()

CASES = [(name, [ODD], {}) for name in UNARY] + [
    ("add", [ODD, ODD], {}),
    ("subtract", [ROWS, tensim.TensorSpec((70,))], {}),
    ("multiply", [ODD, 1.5], {}),
    ("div", [ODD, ODD], {"accurate_mode": True, "round_mode": "floor"}),
    ("typecast", [ODD, tensim.int32], {}),
    ("matmul", [ODD, IN_L1], {"math_fidelity": tensim.MathFidelity.HiFi2}),
    ("sum", [ODD], {}),
    ("max", [ODD], {"dim": 1}),
    ("transpose", [ODD, -2, -1], {}),
    ("tilize", [ROWS], {}),
    ("untilize", [ODD], {}),
]


def tensors_for(device, arguments, queue_id=0):
    random = np.random.default_rng(1)
    return [
        tensim.from_numpy(
            random.normal(size=spec.shape) * 10,
            spec.dtype,
            layout=spec.layout,
            device=device,
            memory_config=spec.memory_config,
            queue_id=queue_id,
        )
        if isinstance(spec, tensim.TensorSpec)
        else spec
        for spec in arguments
    ]
