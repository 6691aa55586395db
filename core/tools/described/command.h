// A description as it was read, and the tools that its commands become.
#pragma once

#include "core/tools/described/compiler.h"

typedef enum {
  WR_COMMAND_RUN,
  WR_COMMAND_REFERENCE,
  WR_COMMAND_BACK,
  WR_COMMAND_SECOND_BACK,
} wr_command_role;

typedef struct {
  wr_tool tool;
  wr_command_role role;
  wr_strings arguments;
  uint8_t meanings[256]; // A wr_refusal's, by exit status. One without any is a crash.
  const char *program;
  wr_strings admissions; // With one of these in its log, any failure is a crash.
  wr_strings excuses;    // With one of these in its log, any failure only declines the input.
  bool is_front_end, names_registers, tests_device;
  bool is_peer;          // A reference from another compiler, which is not under test.
  unsigned hlsl_version; // For a case that states none.
} wr_described_command;

typedef struct {
  const char *name;
  wr_compiler_input takes;
  bool emits_spirv, takes_case;
  const char *via; // NULL, or the source file that the way back starts from.
  const char *hlsl_profile, *how_to_get, *device;
  wr_profile profile;
  unsigned clauses, batch_size;
  bool names_registers;
  wr_strings version_command;
  WR_VECTOR(wr_described_command) commands;
  // The last command of each role, counted from 1; 0 for none.
  size_t last[WR_COMMAND_SECOND_BACK + 1];
} wr_description;

wr_compiler *wr_description_compiler(wr_arena *arena, wr_description description);
