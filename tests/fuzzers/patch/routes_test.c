#include "fuzzers/patch/routes.h"

#include "tests/support/fake.h"

// The routes for a patch that adds the first line of a file. The named ones have a '!'.
static const char *routes_for(wr_arena *arena, const char *prefix, const char *path,
                              const char *text) {
  wr_test_write(arena, path, wr_string_as_bytes(text));
  const char *diff = wr_arena_format(arena, "+++ b/%s\n@@ -0,0 +1 @@\n+x\n", path);
  const char *folder = wr_test_scratch_path(arena, ".");
  wr_patch_settings settings = {wr_test_write(arena, "diff", wr_string_as_bytes(diff)),
                                folder,
                                folder,
                                {prefix},
                                WR_ALL_TARGETS};
  const wr_patch *patch = wr_patch_open(arena, &settings, true, NULL);
  assert_non_null(patch);
  wr_text names = {.arena = arena};
  WR_FOREACH(route, &patch->routes)
    wr_text_format(&names, " %s%s ", route->is_named ? "!" : "",
                   route->passes.count ? route->passes.items[0] : route->target->name);
  return wr_text_string(&names);
}

WR_TEST(a_changed_pass_is_named_with_its_recipes_and_every_other_stays_a_route) {
  const char *routes =
      routes_for(arena, NULL, "source/opt/a.cpp", "Pass::Status CFGCleanupPass::Process() {");
  wr_strings wanted = WR_STRINGS(" !--cfg-cleanup ", " !-Os ", " -O ", " --loop-fission=2 ");
  WR_FOREACH(each, &wanted) assert_contains(routes, *each);
  assert_null(strstr(routes, "validator"));
  assert_contains(routes_for(arena, NULL, "source/val/b.cpp", ""), " validator ");
}

WR_TEST(a_flag_that_the_table_lacks_is_a_route_if_the_optimiser_takes_it) {
  const char *path = "source/opt/optimizer.cpp";
  const char *text = "if (name == \"brand-new\") {\n} else if (name == \"older\") {\n";
  const char *routes = routes_for(arena, wr_fake_toolchain(arena, "new", ""), path, text);
  assert_contains(routes, " !--brand-new  --older ");
  assert_null(strstr(routes_for(arena, NULL, path, text), "brand-new"));
}
