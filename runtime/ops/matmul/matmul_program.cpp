#include "runtime/ops/matmul/matmul_program.hpp"

#include "llk/kernels/matmul/plan.h"
#include "runtime/ops/matmul/blocking.hpp"
#include "runtime/ops/plan_arguments.hpp"

namespace tensim::runtime::detail {
namespace {

namespace kernel = kernels::matmul;

// All but the blocking. Batches that share one B count as further rows of A.
kernel::Plan plan_tensors(const MatmulAttributes& attributes, const TensorSpec& a,
                          const TensorSpec& b, const TensorSpec& output) {
  kernel::Plan plan{};
  plan.rows.length = output.height_in_tiles();
  plan.columns.length = output.width_in_tiles();
  plan.transposes_b = attributes.transpose_b;
  plan.a.line_stride = a.width_in_tiles();
  plan.a.depth_stride = 1;
  plan.b.line_stride = attributes.transpose_b ? b.width_in_tiles() : 1;
  plan.b.depth_stride = attributes.transpose_b ? 1 : b.width_in_tiles();

  uint32_t a_stride = a.height_in_tiles() * a.width_in_tiles();
  uint32_t b_stride = b.height_in_tiles() * b.width_in_tiles();
  for (int axis = -3; axis >= -static_cast<int>(output.shape.rank()); --axis) {
    if (plan.batch_axes == 0 && b.shape[axis] == 1) {
      plan.rows.length *= a.shape[axis];
    } else {
      plan.batch_lengths[plan.batch_axes] = output.shape[axis];
      plan.a.batch_strides[plan.batch_axes] = a.shape[axis] > 1 ? a_stride : 0;
      plan.b.batch_strides[plan.batch_axes++] = b.shape[axis] > 1 ? b_stride : 0;
    }
    a_stride *= a.shape[axis];
    b_stride *= b.shape[axis];
  }
  return plan;
}

// On Wormhole a 32-bit sum that cancels down to minus its last bit comes out 2^27 times too large.
// HiFi4's fourth phase is what sets that bit, so there the fine phases follow all the coarse ones,
// when no large term is left to cancel.
void plan_phases(kernel::Plan& plan, const MatmulAttributes& attributes, bool on_wormhole) {
  const bool at_risk =
      on_wormhole && attributes.fp32_dest_acc_en && attributes.math_fidelity == MathFidelity::HiFi4;
  plan.passes = at_risk ? 2 : 1;
  plan.phases_in_pass = (static_cast<uint32_t>(attributes.math_fidelity) + 1) / plan.passes;
}

void cut(kernel::Axis& axis, AxisCut how) {
  axis.longest_part = how.longest_part;
  axis.long_parts = axis.length - how.team_length * how.steps * (how.longest_part - 1);
  axis.steps = how.steps;
  axis.team_length = how.team_length;
}

void share(kernel::Operand& operand, const Device& device, CoreRange cores, CoreCoord sender,
           CoreCoord self) {
  const auto place = [&device](CoreCoord core, uint32_t& x, uint32_t& y) {
    const CoreCoord on_noc = device.worker_core_from_logical_core(core);
    x = on_noc.x;
    y = on_noc.y;
  };
  operand.is_sender = sender == self;
  operand.receivers = cores.end.x - cores.start.x + cores.end.y - cores.start.y;
  place(sender, operand.sender_x, operand.sender_y);
  place(cores.start, operand.first_x, operand.first_y);
  place(cores.end, operand.last_x, operand.last_y);
}

// Teams fill the grid along diagonals, so that even a few use the links of every row and column.
CoreRange team_at(uint32_t team, const MatmulBlocking& blocking, CoreCoord grid) {
  const uint32_t width = blocking.columns.team_length, height = blocking.rows.team_length;
  const uint32_t across = grid.x / width, down = grid.y / height;
  const CoreCoord corner{team % across * width, (team / across + team % across) % down * height};
  return {corner, {corner.x + width - 1, corner.y + height - 1}};
}

// The senders lie on diagonals, so that what they read from DRAM comes over different links.
void place_in_team(kernel::Plan& plan, const Device& device, CoreRange team, CoreCoord core) {
  const auto [first, last] = team;
  plan.columns.place_in_team = core.x - first.x;
  plan.rows.place_in_team = core.y - first.y;
  share(plan.a, device, {{first.x, core.y}, {last.x, core.y}},
        {first.x + core.y % plan.columns.team_length, core.y}, core);
  share(plan.b, device, {{core.x, first.y}, {core.x, last.y}},
        {core.x, first.y + core.x % plan.rows.team_length}, core);
}

void create_buffers(Program& program, const CoreSet& cores, const MatmulProblem& problem,
                    const MatmulBlocking& blocking) {
  for (const CircularBufferConfig& buffer :
       {CircularBufferConfig{kernel::kCbA, problem.a.dtype, blocking.a_pages},
        {kernel::kCbB, problem.b.dtype, blocking.b_pages},
        {kernel::kCbOut, problem.output, blocking.output_pages},
        {kernel::kCbPartial, problem.partial_dtype(), blocking.partial_pages}}) {
    if (buffer.pages != 0) program.create_circular_buffer(cores, buffer);
  }
}

}  // namespace

CachedProgram<MatmulProgram::shared_variables_t> MatmulProgram::create(
    const MatmulAttributes& attributes, const MatmulOperands& operands, const Tensor& output) {
  const Device& device = output.device();
  const TensorSpec &a = operands.a.spec(), &b = operands.b.spec();
  kernel::Plan plan = plan_tensors(attributes, a, b, output.spec());
  const bool on_wormhole = device.arch() == "wormhole";
  plan_phases(plan, attributes, on_wormhole);
  const MatmulProblem problem{
      .batches = static_cast<uint32_t>(output.spec().page_count() / plan.rows.length /
                                       plan.columns.length),
      .rows = plan.rows.length,
      .columns = plan.columns.length,
      .depth = a.width_in_tiles(),
      .a = {a.dtype, plan.a.line_stride, plan.a.depth_stride},
      .b = {b.dtype, plan.b.line_stride, plan.b.depth_stride},
      .output = output.dtype(),
      .passes = plan.passes,
      .phases_in_pass = plan.phases_in_pass,
      .wide_dest = attributes.fp32_dest_acc_en,
      .on_wormhole = on_wormhole,
      .grid = device.compute_with_storage_grid_size(),
      .l1_budget = circular_buffer_budget(device, {a, b, output.spec()})};
  const MatmulBlocking blocking = choose_blocking(problem);
  cut(plan.rows, blocking.rows);
  cut(plan.columns, blocking.columns);
  plan.slices = blocking.slices;
  plan.slice_depth = blocking.slice_depth;
  plan.first_slice_depth = problem.depth - (blocking.slices - 1) * blocking.slice_depth;
  plan.reader_feeds_b = blocking.reader_feeds_b;
  plan.has_partials = blocking.partial_pages != 0;

  std::vector<CoreCoord> used;
  for (uint32_t team = 0; team < blocking.teams; ++team) {
    const CoreSet members = team_at(team, blocking, problem.grid);
    used.insert(used.end(), members.begin(), members.end());
  }
  const CoreSet cores(std::move(used));
  Program program;
  program.set_math_fidelity(attributes.math_fidelity);
  create_buffers(program, cores, problem, blocking);
  for (kernel::Operand* operand : {&plan.a, &plan.b}) {
    operand->ready_semaphore = program.create_semaphore(cores);
    operand->arrived_semaphore = program.create_semaphore(cores);
  }
  const KernelHandle reader = program.create_built_in_kernel("matmul_reader", cores);
  const KernelHandle writer = program.create_built_in_kernel("matmul_writer", cores);
  const KernelHandle compute =
      program.create_built_in_kernel(problem.wide_dest ? "matmul_32" : "matmul_16", cores);

  const WorkSplit steps = split_work_to_cores({blocking.teams, 1}, blocking.steps);
  for (const WorkShare& of_team : steps.shares) {
    const CoreRange team = team_at(of_team.core.x, blocking, problem.grid);
    plan.steps = {of_team.first, of_team.count};
    for (const CoreCoord core : CoreSet(team)) {
      place_in_team(plan, device, team, core);
      for (const KernelHandle each : {reader, writer, compute}) {
        program.set_runtime_args(each, core, arguments_of(plan));
      }
    }
  }
  return {std::move(program), {reader, writer, blocking.reader_feeds_b}};
}

void MatmulProgram::override_runtime_arguments(CachedProgram<shared_variables_t>& cached,
                                               const MatmulAttributes& /*attributes*/,
                                               const MatmulOperands& operands,
                                               const Tensor& output) {
  auto& [program, shared] = cached;
  const Tensor& first = shared.reader_feeds_b ? operands.b : operands.a;
  const Tensor& second = shared.reader_feeds_b ? operands.a : operands.b;
  program.set_common_runtime_args(shared.reader, first.location());
  program.set_common_runtime_args(shared.writer, {second.buffer_address(), !second.is_in_l1(),
                                                  output.buffer_address(), !output.is_in_l1()});
}

}  // namespace tensim::runtime::detail
