// Cases as the tools take them.
#pragma once

#include "core/case/case.h"
#include "core/toolchain/toolchain.h"

// A request with the case's shader, environment, options and attachments, and no passes.
wr_tool_request wr_case_tool_request(wr_arena *arena, const wr_case *test_case, wr_tool tool);
