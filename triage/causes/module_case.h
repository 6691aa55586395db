// A case that goes on from a module which one of its own steps made.
#pragma once

#include "core/case/case.h"

// Its passes stay as they are.
void wr_case_start_from_module(wr_arena *arena, wr_case *test_case, ProtobufCBinaryData module);
