// Makes OpenCL C kernels.
#pragma once

#include "core/base/random.h"
#include "core/case/case.h"
#include "mutators/settings.h"

// OpenCL C 1.2 for one work-item, which ends and has no undefined behaviour, with its inputs.
wr_case *wr_generate_opencl_case(wr_arena *arena, wr_random *random,
                                 const wr_mutation_settings *settings);
