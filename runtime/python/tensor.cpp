// Tensors, and NumPy arrays on their way in and out.
#include <pybind11/numpy.h>

#include "runtime/python/bindings.hpp"

namespace tensim::runtime::python {
namespace {

py::tuple tuple_of(const Shape& shape) { return py::cast(std::vector(shape.begin(), shape.end())); }

py::array real_array(const py::object& values) {
  py::array array = py::module_::import("numpy").attr("asarray")(values);
  if (std::string_view("biuf").find(array.dtype().kind()) == std::string_view::npos) {
    throw py::type_error(fmt::format("a tensor holds real numbers, and the array has {}",
                                     std::string(py::str(array.dtype()))));
  }
  return array;
}

template <typename Value>
std::vector<Value> values_of(const py::array& array) {
  const py::array_t<Value, py::array::c_style | py::array::forcecast> packed(array);
  return {packed.data(), packed.data() + packed.size()};
}

// Calls `use` with the values in the narrowest type that loses nothing.
template <typename Use>
auto with_values(const py::array& array, const Use& use) {
  const char kind = array.dtype().kind();
  if (kind == 'f' && array.itemsize() <= 4) return use(values_of<float>(array));
  if (kind != 'f' && array.itemsize() <= (kind == 'i' ? 4 : 2))
    return use(values_of<int32_t>(array));
  return use(values_of<double>(array));
}

Tensor from_numpy(const py::object& values, std::optional<DataType> dtype, Layout layout,
                  const Device& device, MemoryConfig memory_config, int64_t queue_id) {
  const py::array array = real_array(values);
  const DataType natural = array.dtype().kind() == 'f' ? DataType::float32 : DataType::int32;
  const TensorSpec spec{shape_from(array.attr("shape")), dtype.value_or(natural), layout,
                        memory_config};
  return with_values(array, [&](auto flat) {
    return from_vector(std::move(flat), spec, device, queue_from(queue_id));
  });
}

void copy_to_device(const py::object& values, const Tensor& tensor, int64_t queue_id) {
  const py::array array = real_array(values);
  const Shape shape = shape_from(array.attr("shape"));
  require(shape == tensor.shape(), "the array has shape {}, and the tensor {}", shape,
          tensor.shape());
  with_values(array, [&](auto flat) {
    copy_host_to_device_tensor(std::move(flat), tensor, queue_from(queue_id));
  });
}

template <typename Value>
py::array read_array(const Tensor& tensor, QueueId queue_id) {
  std::unique_ptr<std::vector<Value>> values;
  {
    const Waiting waiting;
    values = std::make_unique<std::vector<Value>>(to_vector<Value>(tensor, queue_id));
  }
  const py::capsule owner(values.get(),
                          [](void* held) { delete static_cast<std::vector<Value>*>(held); });
  const Shape& shape = tensor.shape();
  return py::array_t<Value>(std::vector(shape.begin(), shape.end()), values.release()->data(),
                            owner);
}

py::array to_numpy(const Tensor& tensor, int64_t queue_id) {
  return tensor.dtype() == DataType::int32 ? read_array<int32_t>(tensor, queue_from(queue_id))
                                           : read_array<float>(tensor, queue_from(queue_id));
}

void bind_spec(py::module_& module) {
  py::class_<MemoryConfig>(module, "MemoryConfig", "Interleaved over DRAM's banks or the L1s.")
      .def_readonly("buffer_type", &MemoryConfig::buffer_type)
      .def("__hash__", [](MemoryConfig memory) { return static_cast<int>(memory.buffer_type); })
      .def("__eq__", std::equal_to<MemoryConfig>(), py::is_operator())
      .def("__repr__", [](MemoryConfig memory) { return to_string(memory) + "_MEMORY_CONFIG"; });
  module.attr("DRAM_MEMORY_CONFIG") = MemoryConfig(DRAM_MEMORY_CONFIG);
  module.attr("L1_MEMORY_CONFIG") = MemoryConfig(L1_MEMORY_CONFIG);

  py::class_<TensorSpec>(module, "TensorSpec", "Everything about a tensor but its values.")
      .def(
          py::init([](const py::object& shape, DataType dtype, Layout layout, MemoryConfig memory) {
            return TensorSpec{shape_from(shape), dtype, layout, memory};
          }),
          "shape"_a, "dtype"_a = DataType::bfloat16, "layout"_a = Layout::tile,
          "memory_config"_a = DRAM_MEMORY_CONFIG)
      .def_property_readonly("shape", [](const TensorSpec& spec) { return tuple_of(spec.shape); })
      .def_property_readonly("dtype", [](const TensorSpec& spec) { return spec.dtype; })
      .def_property_readonly("layout", [](const TensorSpec& spec) { return spec.layout; })
      .def_readonly("memory_config", &TensorSpec::memory_config)
      .def_property_readonly("page_count", &TensorSpec::page_count)
      .def_property_readonly("page_bytes", &TensorSpec::page_bytes)
      .def("__hash__", [](const TensorSpec& spec) { return py::hash(tuple_of(spec.shape)); })
      .def("__eq__", std::equal_to<TensorSpec>(), py::is_operator())
      .def("__repr__", [](const TensorSpec& spec) {
        return fmt::format("<TensorSpec {}, in {}>", spec, spec.memory_config);
      });
}

}  // namespace

void bind_tensor(py::module_& module) {
  bind_spec(module);
  py::class_<Tensor>(module, "Tensor", "Values in a device's memory.")
      .def_property_readonly("shape", [](const Tensor& tensor) { return tuple_of(tensor.shape()); })
      .def_property_readonly("dtype", &Tensor::dtype)
      .def_property_readonly("layout", &Tensor::layout)
      .def_property_readonly("spec", [](const Tensor& tensor) { return tensor.spec(); })
      .def("memory_config", &Tensor::memory_config, "Where it is.")
      .def(
          "device", [](const Tensor& tensor) { return tensor.device(); }, "The device that has it.")
      .def("buffer_address", &Tensor::buffer_address, "Its address in every bank.")
      .def("is_allocated", &Tensor::is_allocated, "False after deallocate.")
      .def("deallocate", &Tensor::deallocate, "Frees the memory. Queued work is not affected.")
      .def("__repr__", [](const Tensor& tensor) {
        return fmt::format("<Tensor {}, in {}>", tensor.spec(), tensor.memory_config());
      });

  module.def("from_numpy", from_numpy, "array"_a, "dtype"_a = py::none(), py::kw_only(),
             "layout"_a = Layout::tile, "device"_a, "memory_config"_a = DRAM_MEMORY_CONFIG,
             "queue_id"_a = 0,
             "Enqueues the transfer of a copy of the array, rounded to nearest. Without a dtype, "
             "floats become float32 and integers int32.");
  module.def("copy_host_to_device_tensor", copy_to_device, "array"_a, "tensor"_a, "queue_id"_a = 0,
             "Enqueues the transfer of a copy of the array into a tensor of its shape.");
  module.def("to_numpy", to_numpy, "tensor"_a, "queue_id"_a = 0,
             "Reads the tensor through a queue, and waits. The array is int32 or float32.");
  module.def(
      "empty",
      [](const py::object& shape, DataType dtype, Layout layout, const Device& device,
         MemoryConfig memory) {
        return empty({shape_from(shape), dtype, layout, memory}, device);
      },
      "shape"_a, "dtype"_a = DataType::bfloat16, "layout"_a = Layout::tile, py::kw_only(),
      "device"_a, "memory_config"_a = DRAM_MEMORY_CONFIG,
      "A tensor that holds whatever its memory held, for use as an output.");
  module.def("deallocate", &Tensor::deallocate, "tensor"_a,
             "Frees the memory. Queued work is not affected.");
}

}  // namespace tensim::runtime::python
