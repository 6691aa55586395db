#include "cli/subcommands.h"

extern const wr_subcommand wr_subcommand_fuzz;
extern const wr_subcommand wr_subcommand_check;
extern const wr_subcommand wr_subcommand_run;
extern const wr_subcommand wr_subcommand_reduce;
extern const wr_subcommand wr_subcommand_triage;
extern const wr_subcommand wr_subcommand_report;
extern const wr_subcommand wr_subcommand_mark;
extern const wr_subcommand wr_subcommand_gen;
extern const wr_subcommand wr_subcommand_mutate;
extern const wr_subcommand wr_subcommand_show;
extern const wr_subcommand wr_subcommand_tools;
extern const wr_subcommand wr_subcommand_manual;

const wr_subcommand *const wr_subcommands[] = {
    &wr_subcommand_fuzz,   &wr_subcommand_check,  &wr_subcommand_run,   &wr_subcommand_reduce,
    &wr_subcommand_triage, &wr_subcommand_report, &wr_subcommand_mark,  &wr_subcommand_gen,
    &wr_subcommand_mutate, &wr_subcommand_show,   &wr_subcommand_tools, &wr_subcommand_manual,
};
const size_t wr_subcommand_count = WR_COUNT_OF(wr_subcommands);
