#include "core/tools/stock.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"

static wr_tool_file case_file(wr_arena *arena, wr_artifact artifact) {
  artifact.compiler = "";
  artifact.n_passes = 0;
  return (wr_tool_file){WR_CASE_FILE, wr_case_encode(arena, &artifact)};
}

wr_tool_files wr_request_files(wr_arena *arena, const wr_tool_request *request) {
  const wr_artifact *artifact = request->artifact;
  wr_language language = artifact ? artifact->language : request->tool->takes;
  bool is_module = language == WR_LANGUAGE(SPIRV);
  size_t count = artifact ? artifact->n_attachments : 0, depth = 0;
  // Source lies so deep that no include can climb out, onto the user's own files.
  for (size_t i = 0; !is_module && i < count; i++)
    depth = WR_MAX(depth, wr_path_climbs(artifact->attachments[i]->name) + 1);
  wr_text folder = {.arena = arena};
  while (depth--) wr_text_append(&folder, "source/");
  wr_tool_files files = {0};
  WR_PUSH(arena, &files,
          {wr_arena_format(arena, "%sshader.%s", wr_text_string(&folder),
                           wr_language_extension(language)),
           is_module ? wr_words_as_bytes(request->module) : request->source});
  for (size_t i = 0; i < count; i++)
    WR_PUSH(arena, &files,
            {is_module ? wr_arena_format(arena, "linked%zu.spv", i + 1)
                       : wr_arena_format(arena, "%s%s", wr_text_string(&folder),
                                         artifact->attachments[i]->name),
             wr_field_bytes(artifact->attachments[i]->data)});
  if (artifact && request->tool->reads_case_file)
    WR_PUSH(arena, &files, case_file(arena, *artifact));
  return files;
}

const char *wr_request_folder(wr_arena *arena, const wr_tool_request *request, wr_error *error) {
  const char *folder = wr_folder_create_temporary(arena, error);
  wr_tool_files files = folder ? wr_request_files(arena, request) : (wr_tool_files){0};
  WR_FOREACH(file, &files) {
    const char *path = wr_path_join(arena, folder, file->name);
    if (wr_folder_create(wr_path_folder(arena, path), error) &&
        wr_file_write(path, file->data, error))
      continue;
    wr_folder_remove(folder);
    return NULL;
  }
  return folder;
}

bool wr_stock_execute(wr_arena *arena, const wr_toolchain *toolchain, const wr_tool *tool,
                      wr_strings arguments, const char *folder, wr_process_result *run,
                      wr_error *error) {
  const char *program = arguments.items[0];
  arguments.items[0] = wr_arena_format(arena, "%s/bin/%s", toolchain->prefix, program);
  if (!wr_file_exists(arguments.items[0]))
    arguments.items[0] = wr_arena_format(arena, "%s/bin/%s", toolchain->prefix, tool->name);
  if (!wr_file_exists(arguments.items[0]))
    return WR_FAIL(error, "%s has no bin/%s", toolchain->prefix, program);
  wr_command command = {arguments,
                        WR_STRINGS("ASAN_OPTIONS=detect_leaks=0", "UBSAN_OPTIONS=halt_on_error=1"),
                        folder, .limits = toolchain->limits};
  return wr_process_run(arena, &command, run, error);
}

wr_tool_result wr_command_result(wr_arena *arena, const wr_process_result *run) {
  if (wr_process_lacked_room(run))
    return (wr_tool_result){WR_ENDING(UNAVAILABLE), .log = WR_NO_ROOM};
  return (wr_tool_result){wr_ending_of_process(run),
                          .log = wr_arena_format(arena, "%s%s", run->errors, run->output),
                          .exit_status = run->exit_status, .death = {run->signal}};
}

wr_tool_result wr_command_unavailable(wr_arena *arena, const wr_error *error) {
  return (wr_tool_result){WR_ENDING(UNAVAILABLE), .log = wr_arena_string(arena, error->message)};
}

// The programs put their input's name, or "error: line 12: ", before what the libraries say.
static const char *as_library_says(const char *log, const char *input) {
  if (wr_string_starts_with(log, input) && log[strlen(input)] == '\n') log += strlen(input) + 1;
  if (wr_string_starts_with(log, "error: ")) log += strlen("error: ");
  return wr_string_starts_with(log, "line ") && strstr(log, ": ") ? strstr(log, ": ") + 2 : log;
}

static wr_tool_result run_in(wr_arena *arena, const wr_toolchain *toolchain,
                             const wr_tool_request *request, const char *folder) {
  const wr_tool *tool = request->tool;
  const char *input = wr_request_files(arena, request).items[0].name;
  wr_strings command = tool->command(arena, request, input, tool->output_file ? "output" : NULL);
  wr_error error;
  wr_process_result run;
  if (!wr_stock_execute(arena, toolchain, tool, command, folder, &run, &error))
    return wr_command_unavailable(arena, &error);
  wr_tool_result result = wr_command_result(arena, &run);
  result.log = as_library_says(result.log, input);
  wr_bytes output;
  if (result.status != WR_ENDING(SUCCEEDED) || !tool->output_file) return result;
  if (!wr_file_read(arena, wr_path_join(arena, folder, "output"), &output, &error))
    return wr_command_unavailable(arena, &error);
  wr_tool_set_output(arena, tool, &result, output);
  return result;
}

wr_tool_result wr_stock_run(wr_arena *arena, const wr_toolchain *toolchain,
                            const wr_tool_request *request) {
  wr_error error;
  const char *folder = wr_request_folder(arena, request, &error);
  if (!folder) return wr_command_unavailable(arena, &error);
  wr_tool_result result = run_in(arena, toolchain, request, folder);
  wr_folder_remove(folder);
  return result;
}

void wr_command_add(wr_arena *arena, wr_strings *command, wr_strings words) {
  WR_APPEND(arena, command, words.items, words.count);
}
