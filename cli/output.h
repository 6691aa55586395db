// Printing that several subcommands share.
#pragma once

#include "core/case/case.h"
#include "triage/json.h"

// Prints the value on one line, and frees it.
void wr_json_print(cJSON *value);

// Each resource on a line, after the indentation; buffers as --buffer takes them.
void wr_cli_print_input(const wr_input *input, const char *indentation);
// The same as an array of strings. `input` may be NULL.
cJSON *wr_cli_input_json(const wr_input *input);
// The reason, and the witness or the stack.
void wr_cli_print_verdict(const wr_verdict *verdict);
cJSON *wr_cli_verdict_json(const wr_verdict *verdict, const char *signature);
