// What a job in tt-metal's style needs beyond any other: compile-time arguments, circular buffers,
// semaphores, and the context that tells its kernels of them. All throw InputError.
#pragma once

#include "sim/job/plan.hpp"

namespace tensim::job {

// The job, with its compile-time arguments turned into macros. The buffers must be loaded.
Job with_compile_time_macros(Job job, const Plan& plan);

// Claims L1 for the circular buffers and semaphores, and adds the writes of each core's context.
// The buffers must be placed.
void plan_contexts(const Job& job, Plan& plan);

}  // namespace tensim::job
