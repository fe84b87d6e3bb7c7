// Everything below the operations. Each llk_ header includes it.
#pragma once

#include "ckernel_addrmod.h"
#include "ckernel_config.h"
#include "ckernel_instr_params.h"
#include "ckernel_ops.h"
#include "ckernel_riscv.h"
#include "ckernel_sync.h"
#include "ckernel_template.h"
#include "llk_assert.h"
#include "llk_defs.h"
#include "tensim_kernel.h"

using namespace ckernel;
