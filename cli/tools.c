// `wringer tools`: the compilers and devices that can be tested.
#include <stdio.h>

#include "cli/command.h"
#include "cli/output.h"
#include "core/base/text.h"
#include "core/device/device.h"
#include "triage/compiler_release.h"
#include "triage/json.h"

typedef struct {
  const char *name, *version, *how_to_get;
  bool is_found;
} row;
typedef WR_VECTOR(row) table;

static const char *name_of(wr_arena *arena, const wr_device *device) {
  return wr_string_printable_line(arena, wr_arena_string(arena, wr_device_name(device)));
}

static row row_of(wr_arena *arena, const wr_compiler *compiler) {
  const char *release = wr_compiler_release(arena, compiler);
  return (row){compiler->name, release ? release : "",
               compiler->how_to_get ? compiler->how_to_get : "", release != NULL};
}

static table list_compilers(const wr_invocation *invocation) {
  wr_compilers compilers = {0};
  wr_error error;
  if (!wr_compilers_list(invocation->arena, &compilers, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  table rows = {0};
  WR_FOREACH(compiler, &compilers)
    WR_PUSH(invocation->arena, &rows, row_of(invocation->arena, *compiler));
  return rows;
}

static wr_strings list_devices(wr_arena *arena) {
  wr_strings names = {0};
  size_t position = 0;
  for (wr_device *device; (device = wr_device_next(&position)); wr_device_destroy(device))
    WR_PUSH(arena, &names, name_of(arena, device));
  return names;
}

static void print_json(table compilers, wr_strings devices) {
  cJSON *root = cJSON_CreateObject(), *list = cJSON_AddArrayToObject(root, "compilers");
  WR_FOREACH(each, &compilers) {
    cJSON *object = wr_json_append_object(list);
    wr_json_add_text(object, "name", each->name);
    cJSON_AddBoolToObject(object, "found", each->is_found);
    wr_json_add_text(object, "version", each->version);
    wr_json_add_text(object, "how_to_get", each->how_to_get);
  }
  list = cJSON_AddArrayToObject(root, "devices");
  WR_FOREACH(name, &devices) wr_json_add_text(wr_json_append_object(list), "name", *name);
  wr_json_print(root);
}

static void print_text(wr_arena *arena, table compilers, wr_strings devices) {
  puts("Compilers, for --compiler NAME:");
  WR_FOREACH(each, &compilers) {
    const char *detail = each->is_found ? each->version : each->how_to_get;
    printf("  %-17s %s%s%s\n", each->name, each->is_found ? "found" : "missing",
           !*detail         ? ""
           : each->is_found ? "    "
                            : "  to get it: ",
           wr_string_printable_line(arena, detail));
  }
  puts("Vulkan devices, for --device NAME and --compiler device:NAME:");
  WR_FOREACH(name, &devices) printf("  %s\n", *name);
  if (!devices.count) puts("  none; Debian's mesa-vulkan-drivers has one that needs no GPU");
}

static wr_exit_status run(const wr_invocation *invocation) {
  table compilers = list_compilers(invocation);
  wr_strings devices = list_devices(invocation->arena);
  if (wr_flag_given(invocation, "--json"))
    print_json(compilers, devices);
  else
    print_text(invocation->arena, compilers, devices);
  return WR_EXIT_OK;
}

const wr_subcommand wr_subcommand_tools = {
    .name = "tools",
    .usage = "[--json]",
    .summary = "list the compilers and devices that can be tested",
    .description = "Says of each compiler that --compiler takes whether it is installed, and its "
                   "version or\nhow to get it. Then it lists the Vulkan devices.",
    .examples = "--json",
    .flag_groups = WR_FLAGS_JSON,
    .run = run,
};
