#include "reducer/families.h"

const wr_family_row wr_families[] = {
    {&wr_pipeline_family, false},  {&wr_spirv_family, true}, {&wr_word_family, true},
    {&wr_directive_family, false}, {&wr_tree_family, true},  {&wr_text_family, true},
    {&wr_input_family, false},
};
const size_t wr_family_count = WR_COUNT_OF(wr_families);
