#include "core/import/test_sources.h"

#include "tests/support/test.h"

WR_TEST(a_module_has_the_lines_of_its_test) {
  wr_test_modules found = wr_test_source_modules(arena, "// Tests.\n"
                                                        "TEST_F(Suite, First) {\n"
                                                        "  text = R\"(OpMemoryModel\n"
                                                        "OpFunctionEnd)\";\n"
                                                        "  Run<CCPPass>(text);\n"
                                                        "}\n"
                                                        "\n"
                                                        "TEST_F(Suite, Second) {\n"
                                                        "  Run<CCPPass>(text + \" \");\n"
                                                        "}\n");
  assert_int_equal(found.count, 2);
  assert_string_equal(found.items[0].pass->flag, "--ccp");
  assert_int_equal(found.items[0].first_line, 2);
  assert_int_equal(found.items[0].last_line, 5);
  assert_int_equal(found.items[1].first_line, 8);
  assert_int_equal(found.items[1].last_line, 9);
}
