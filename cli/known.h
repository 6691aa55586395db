// What WR_FLAGS_KNOWN and --fail-on say. On bad usage these end the program.
#pragma once

#include "cli/command.h"
#include "triage/known.h"

// It warns of each suppression that can match nothing.
wr_known wr_cli_known(const wr_invocation *invocation);
// The same with the records that ship with wringer, even if no suppression asks for them.
wr_known wr_cli_known_with_records(const wr_invocation *invocation);

#define WR_FLAG_FAIL_ON \
  { "--fail-on", "any|new", "exit with 1 for any finding (the default), or only for a new one" }
bool wr_cli_fails_only_on_new(const wr_invocation *invocation);
// Stock tools work on temporary files, so nothing could be confirmed or compared without room.
void wr_cli_check_temporary_folder(const wr_invocation *invocation);
