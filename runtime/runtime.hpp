// The whole of the runtime's interface. Whatever is in a namespace `detail`, or is marked internal,
// may change in any release.
#pragma once

#include "runtime/cost/op_cost.hpp"
#include "runtime/device/findings.hpp"
#include "runtime/errors.hpp"
#include "runtime/operation/device_operation.hpp"
#include "runtime/ops/elementwise/elementwise.hpp"
#include "runtime/ops/layout/layout.hpp"
#include "runtime/ops/matmul/matmul.hpp"
#include "runtime/ops/reduction/reduction.hpp"
#include "runtime/ops/softmax/softmax.hpp"
#include "runtime/profile/operation_record.hpp"
#include "sim/job/share_folder.hpp"
