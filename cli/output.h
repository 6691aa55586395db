// Printing that several subcommands share.
#pragma once

#include "cli/output_witness.h"

// Both give the value on one line, and free it.
const char *wr_json_line(wr_arena *arena, cJSON *value);
void wr_json_print(cJSON *value);

// Each resource on a line, after the indentation; buffers as --buffer takes them.
void wr_cli_print_input(const wr_input *input, const char *indentation);
// The same as an array of strings. `input` may be NULL.
cJSON *wr_cli_input_json(const wr_input *input);
// The reason, after the kind and the culprit of a finding.
const char *wr_cli_verdict_headline(wr_arena *arena, const wr_verdict *verdict);
// Lines with the outcome and the headline, and then the witness, the stack or what was not checked.
// `shown` may be NULL.
const char *wr_cli_verdict_text(wr_arena *arena, const wr_verdict *verdict,
                                const wr_shown_witness *shown);
void wr_cli_print_verdict(const wr_verdict *verdict);
void wr_cli_add_verdict(cJSON *object, const wr_verdict *verdict, const wr_shown_witness *shown,
                        const char *signature);
cJSON *wr_cli_verdict_json(const wr_verdict *verdict, const char *signature);
