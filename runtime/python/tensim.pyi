"""Tensors and operations in the manner of ttnn, on a simulated Tenstorrent chip."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from os import PathLike
from typing import Any, ClassVar, Literal, SupportsFloat, SupportsIndex, Union

from numpy.typing import ArrayLike, NDArray

_Path = Union[str, PathLike[str]]
_Shape = Union[SupportsIndex, Iterable[SupportsIndex]]
_Core = Union["CoreCoord", tuple[int, int]]
_Cores = Union[_Core, "CoreRange", Iterable[_Core]]
_Words = Iterable[Union[SupportsIndex, SupportsFloat]]
_Operand = Union["Tensor", SupportsFloat]
_Memory = Union["MemoryConfig", None]
_Operation = Union[str, Callable[..., "Tensor"]]

class _Enum:
    name: str
    value: int

class DataType(_Enum):
    bfloat16: ClassVar[DataType]
    float32: ClassVar[DataType]
    bfloat8_b: ClassVar[DataType]
    bfloat4_b: ClassVar[DataType]
    int32: ClassVar[DataType]

class Layout(_Enum):
    TILE: ClassVar[Layout]
    ROW_MAJOR: ClassVar[Layout]

class BufferType(_Enum):
    DRAM: ClassVar[BufferType]
    L1: ClassVar[BufferType]

class MathFidelity(_Enum):
    LoFi: ClassVar[MathFidelity]
    HiFi2: ClassVar[MathFidelity]
    HiFi3: ClassVar[MathFidelity]
    HiFi4: ClassVar[MathFidelity]

class KernelRole(_Enum):
    READER: ClassVar[KernelRole]
    WRITER: ClassVar[KernelRole]
    COMPUTE: ClassVar[KernelRole]

class MemoryConfig:
    buffer_type: BufferType

bfloat16: DataType
float32: DataType
bfloat8_b: DataType
bfloat4_b: DataType
int32: DataType
TILE_LAYOUT: Layout
ROW_MAJOR_LAYOUT: Layout
DRAM_MEMORY_CONFIG: MemoryConfig
L1_MEMORY_CONFIG: MemoryConfig

class OutOfMemoryError(MemoryError, RuntimeError): ...

class DeviceError(RuntimeError):
    kind: Literal["hang", "undefined", "not-modelled", "race", "host"]

# Devices and queues

class CoreCoord:
    x: int
    y: int
    def __init__(self, x: int, y: int) -> None: ...
    def __iter__(self) -> Iterator[int]: ...

class MemoryUsage:
    allocated: int
    capacity: int

class Device:
    def arch(self) -> Literal["blackhole", "wormhole"]: ...
    def is_open(self) -> bool: ...
    def clock_mhz(self) -> int: ...
    def cycles(self) -> int: ...
    def compute_with_storage_grid_size(self) -> CoreCoord: ...
    def worker_core_from_logical_core(self, core: _Core) -> CoreCoord: ...
    def memory_usage(self, buffer_type: BufferType) -> MemoryUsage: ...
    def num_program_cache_entries(self) -> int: ...
    def clear_program_cache(self) -> None: ...
    def __enter__(self) -> Device: ...
    def __exit__(self, *error: object) -> None: ...

class Event: ...

def open_device(
    chip: _Path = "blackhole",
    *,
    grid: _Core | None = None,
    num_command_queues: int = 1,
    enable_async: bool = False,
    enable_profiler: bool = False,
    check: bool = False,
    suppressions: _Path | None = None,
    jitter_seed: int | None = None,
    max_cycles: int = 100_000_000,
    settings: dict[str, int] | None = None,
    stalls: bool = False,
    html: _Path | None = None,
    trace: _Path | None = None,
    vcd: _Path | None = None,
    log: _Path | None = None,
    trace_cores: Sequence[_Core] | None = None,
    trace_cycles: tuple[int, int] | None = None,
    coverage: _Path | None = None,
    threads: int | None = None,
) -> Device: ...
def open_device_async(*args: Any, **kwargs: Any) -> Future[Device]: ...
def close_device(device: Device) -> None: ...
def abandon_device(device: Device) -> None: ...
def synchronize_device(device: Device, queue_id: int | None = None) -> None: ...
def record_event(device: Device, queue_id: int = 0) -> Event: ...
def wait_for_event(queue_id: int, event: Event) -> None: ...
def event_synchronize(event: Event) -> int: ...
def event_query(event: Event) -> bool: ...

# What a device saw

class OperationRecord:
    name: str
    cycles: int
    start_cycle: int
    end_cycle: int
    queue_id: int
    core_count: int
    program_cache_hit: bool
    circular_buffer_bytes: int
    l1_tensor_bytes: int
    stalls: dict[str, Any] | None

class Finding:
    operation: str
    kind: str
    severity: Literal["error", "warning"]
    message: str

def get_operation_records(device: Device) -> list[OperationRecord]: ...
def dump_device_profiler(device: Device, folder: _Path) -> None: ...
def get_findings(device: Device) -> list[Finding]: ...

# Tensors

class TensorSpec:
    shape: tuple[int, ...]
    dtype: DataType
    layout: Layout
    memory_config: MemoryConfig
    page_count: int
    page_bytes: int
    def __init__(
        self,
        shape: _Shape,
        dtype: DataType = ...,
        layout: Layout = ...,
        memory_config: MemoryConfig = ...,
    ) -> None: ...

class Tensor:
    shape: tuple[int, ...]
    dtype: DataType
    layout: Layout
    spec: TensorSpec
    def memory_config(self) -> MemoryConfig: ...
    def device(self) -> Device: ...
    def buffer_address(self) -> int: ...
    def is_allocated(self) -> bool: ...
    def deallocate(self) -> None: ...
    def __add__(self, other: _Operand) -> Tensor: ...
    def __radd__(self, other: SupportsFloat) -> Tensor: ...
    def __sub__(self, other: _Operand) -> Tensor: ...
    def __mul__(self, other: _Operand) -> Tensor: ...
    def __rmul__(self, other: SupportsFloat) -> Tensor: ...
    def __truediv__(self, other: _Operand) -> Tensor: ...
    def __matmul__(self, other: Tensor) -> Tensor: ...

def from_numpy(
    array: ArrayLike,
    dtype: DataType | None = None,
    *,
    layout: Layout = ...,
    device: Device,
    memory_config: MemoryConfig = ...,
    queue_id: int = 0,
) -> Tensor: ...
def copy_host_to_device_tensor(array: ArrayLike, tensor: Tensor, queue_id: int = 0) -> None: ...
def to_numpy(tensor: Tensor, queue_id: int = 0) -> NDArray[Any]: ...
def empty(
    shape: _Shape,
    dtype: DataType = ...,
    layout: Layout = ...,
    *,
    device: Device,
    memory_config: MemoryConfig = ...,
) -> Tensor: ...
def deallocate(tensor: Tensor) -> None: ...

# Custom programs

class CoreRange:
    start: CoreCoord
    end: CoreCoord
    def __init__(self, start: _Core, end: _Core) -> None: ...

class Program:
    def create_kernel(
        self,
        source: _Path,
        cores: _Cores,
        role: KernelRole,
        *,
        compile_args: _Words = (),
        defines: Mapping[str, object] | None = None,
        math_fidelity: MathFidelity = ...,
        fp32_dest_acc_en: bool = False,
    ) -> int: ...
    def create_circular_buffer(
        self,
        cores: _Cores,
        index: int,
        dtype: DataType = ...,
        *,
        pages: int = 2,
        page_bytes: int | None = None,
        unpack_to_dest: bool = False,
    ) -> None: ...
    def create_semaphore(self, cores: _Cores, initial_value: int = 0) -> int: ...
    def set_runtime_args(self, kernel: int, core: _Core, args: _Words) -> None: ...
    def set_common_runtime_args(self, kernel: int, args: _Words) -> None: ...

def enqueue_program(
    device: Device, program: Program, queue_id: int = 0, name: str = "program"
) -> None: ...

# The cost interface

class OpLegality:
    legal: bool
    reason: str
    output: TensorSpec | None
    def __bool__(self) -> bool: ...

class OpL1Usage:
    circular_buffers: int
    tensors: int
    peak: int
    output: int

def is_op_legal(
    op: _Operation,
    /,
    *args: object,
    chip: _Path = "blackhole",
    grid: _Core | None = None,
    device: Device | None = None,
    **kwargs: object,
) -> OpLegality: ...
def get_op_l1_usage(
    op: _Operation,
    /,
    *args: object,
    chip: _Path = "blackhole",
    grid: _Core | None = None,
    device: Device | None = None,
    **kwargs: object,
) -> OpL1Usage: ...
def get_op_perf_cycles(
    op: _Operation,
    /,
    *args: object,
    chip: _Path = "blackhole",
    grid: _Core | None = None,
    device: Device | None = None,
    **kwargs: object,
) -> int: ...

# Operations

class WormholeComputeKernelConfig:
    def __init__(
        self,
        *,
        math_fidelity: MathFidelity,
        fp32_dest_acc_en: bool = False,
        math_approx_mode: bool = False,
        packer_l1_acc: bool = False,
    ) -> None: ...

BlackholeComputeKernelConfig = WormholeComputeKernelConfig

def add(
    input_tensor_a: Tensor, input_tensor_b: _Operand, dtype: DataType | None = None, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
) -> Tensor: ...
def subtract(
    input_tensor_a: Tensor, input_tensor_b: _Operand, dtype: DataType | None = None, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
) -> Tensor: ...
def multiply(
    input_tensor_a: Tensor, input_tensor_b: _Operand, dtype: DataType | None = None, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
) -> Tensor: ...
def div(
    input_tensor_a: Tensor, input_tensor_b: _Operand, accurate_mode: bool = False,
    round_mode: Literal["None", "trunc", "floor"] | None = None, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
) -> Tensor: ...
def trunc(
    input_tensor: Tensor, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
) -> Tensor: ...
def floor(
    input_tensor: Tensor, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
) -> Tensor: ...
def relu(
    input_tensor: Tensor, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
) -> Tensor: ...
def exp(
    input_tensor: Tensor, fast_and_approximate_mode: bool = False, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
) -> Tensor: ...
def reciprocal(
    input_tensor: Tensor, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
) -> Tensor: ...
def sqrt(
    input_tensor: Tensor, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
) -> Tensor: ...
def gelu(
    input_tensor: Tensor, fast_and_approximate_mode: bool = False, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
) -> Tensor: ...
def typecast(
    input_tensor: Tensor, dtype: DataType, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
) -> Tensor: ...
def matmul(
    input_tensor_a: Tensor, input_tensor_b: Tensor,
    transpose_a: bool = False, transpose_b: bool = False, dtype: DataType | None = None,
    math_fidelity: MathFidelity | str = "HiFi4", fp32_dest_acc_en: bool = True, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
    compute_kernel_config: WormholeComputeKernelConfig = ...,
) -> Tensor: ...
def sum(
    input_tensor: Tensor, dim: int | Sequence[int] | None = None, keepdim: bool = False, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
) -> Tensor: ...
def max(
    input_tensor: Tensor, dim: int | Sequence[int] | None = None, keepdim: bool = False, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
) -> Tensor: ...
def softmax(
    input_tensor: Tensor, dim: int = -1, numeric_stable: bool = True, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
) -> Tensor: ...
def transpose(
    input_tensor: Tensor, dim0: int = -2, dim1: int = -1, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
) -> Tensor: ...
def tilize(
    input_tensor: Tensor, dtype: DataType | None = None, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
) -> Tensor: ...
def untilize(
    input_tensor: Tensor, *,
    queue_id: int = 0, memory_config: _Memory = None, output_tensor: Tensor | None = None,
) -> Tensor: ...

sub = subtract
mul = multiply
divide = div
