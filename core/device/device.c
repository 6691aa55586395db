// The child process that holds the driver.
#include "core/device/device.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/process.h"
#include "core/base/text.h"
#include "core/case/channel.h"
#include "core/device/driver.h"
#include "core/device/enclosure.h"
#include "core/tools/toolchain.h"

enum {
  MOST_DEVICES = 16,
  MEMORY_LIMIT_MIB = 2048,
  PATIENCE_WITH_WAITING = 10,
  POLL_MILLISECONDS = 100
};

// Stores 1 in the first word of binding 0.
static const char SIGN_OF_LIFE[] = "OpCapability Shader\n"
                                   "OpMemoryModel Logical GLSL450\n"
                                   "OpEntryPoint GLCompute %main \"main\"\n"
                                   "OpExecutionMode %main LocalSize 1 1 1\n"
                                   "OpDecorate %block BufferBlock\n"
                                   "OpMemberDecorate %block 0 Offset 0\n"
                                   "OpDecorate %buffer DescriptorSet 0\n"
                                   "OpDecorate %buffer Binding 0\n"
                                   "%void = OpTypeVoid\n"
                                   "%signature = OpTypeFunction %void\n"
                                   "%word = OpTypeInt 32 0\n"
                                   "%block = OpTypeStruct %word\n"
                                   "%pointer = OpTypePointer Uniform %block\n"
                                   "%one = OpConstant %word 1\n"
                                   "%value = OpConstantComposite %block %one\n"
                                   "%buffer = OpVariable %pointer Uniform\n"
                                   "%main = OpFunction %void None %signature\n"
                                   "%start = OpLabel\n"
                                   "OpStore %buffer %value\n"
                                   "OpReturn\n"
                                   "OpFunctionEnd\n";

typedef Wringer__DeviceReply reply;

struct wr_device {
  wr_arena arena; // It holds this structure too.
  const char *wanted_name;
  wr_device_facts facts;
  double timeout_seconds;
  pid_t process; // 0 while there is none.
  int socket;
  int signal; // That ended the last process, if it crashed.
  bool hung;
  const char *unavailable; // Why it did not open, which would not change on a second try.
};

wr_words wr_driver_assemble(wr_arena *arena, const char *text) {
  wr_tool_request request = {&wr_assembler, "vulkan1.0", .source = wr_string_as_bytes(text)};
  return wr_toolchain_run(arena, &(wr_toolchain){0}, &request).module;
}

// The newest environment and the loosest layout, for a device has all its features on.
const char *wr_driver_complaint(wr_arena *arena, wr_words module) {
  wr_tool_request request = {&wr_validator, "vulkan1.3",
                             WR_STRINGS("--scalar-block-layout", "--workgroup-scalar-block-layout"),
                             module};
  wr_tool_result result = wr_toolchain_run(arena, &(wr_toolchain){0}, &request);
  wr_error error;
  return wr_tool_succeeded(&(wr_toolchain){0}, &request, &result, &error)
             ? NULL
             : wr_arena_string(arena, error.message);
}

static bool answer(int socket, wr_device_status status, const char *text, wr_input *after) {
  reply message = WRINGER__DEVICE_REPLY__INIT;
  message.status = status;
  message.text = (char *)text;
  message.after = after;
  return wr_channel_send(socket, &message.base);
}

#ifdef WRINGER_VULKAN
static bool serve_one(wr_driver *driver, int socket) {
  WR_SCOPED_ARENA(arena);
  wr_case *test_case = wr_channel_receive(&arena, socket, &wringer__case__descriptor);
  if (!test_case) return false;
  wr_error error = {""};
  wr_device_status status = wr_driver_run(&arena, driver, test_case, &error);
  return answer(socket, status, error.message, test_case->n_inputs ? test_case->inputs[0] : NULL);
}

static void serve(wr_device *device, int socket) {
  wr_error error;
  wr_driver *driver = wr_driver_open(&device->arena, device->wanted_name, &error);
  if (!driver) {
    answer(socket, WR_DEVICE_UNAVAILABLE, error.message, NULL);
    return;
  }
  wr_device_facts facts = wr_driver_facts(&device->arena, driver);
  answer(socket, WR_DEVICE_RAN,
         wr_arena_format(&device->arena, "%u %u %d %s\n%s\n%s", facts.subgroup_size, facts.family,
                         facts.is_software, facts.name, facts.release, facts.profile),
         NULL);
  while (serve_one(driver, socket)) continue;
}
#else
static void serve(wr_device *device __attribute__((unused)), int socket) {
  answer(socket, WR_DEVICE_UNAVAILABLE, "wringer was built without Vulkan", NULL);
}
#endif

static _Noreturn void become_child(wr_device *device, int socket) {
  // Drivers print warnings, which must not get into a user's JSON.
  int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  setpgid(0, 0);
  // The caller's handlers would take the driver's crash for their own.
  static const int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTERM};
  for (size_t i = 0; i < WR_COUNT_OF(signals); i++) signal(signals[i], SIG_DFL);
  serve(device, socket);
  _exit(WR_EXIT_OK);
}

static int stop(wr_device *device) {
  if (!device->process) return 0;
  int status = wr_process_stop(device->process);
  close(device->socket);
  device->process = 0;
  return status;
}

static double seconds_used(pid_t process) {
  clockid_t clock = 0;
  struct timespec used = {0};
  if (!clock_getcpuclockid(process, &clock)) clock_gettime(clock, &used);
  return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

// Returns why no answer came. A busy machine must not make a software driver seem to hang.
static const char *await_answer(wr_arena *arena, wr_device *device, double limit) {
  const char *memory = wr_arena_format(arena, "/proc/%d/statm", (int)device->process);
  double start = wr_clock_seconds(), used_before = seconds_used(device->process);
  while (poll(&(struct pollfd){device->socket, POLLIN}, 1, POLL_MILLISECONDS) <= 0) {
    double spent = wr_clock_seconds() - start;
    if (device->facts.is_software)
      spent = fmax(spent / PATIENCE_WITH_WAITING, seconds_used(device->process) - used_before);
    device->hung = spent > limit;
    if (device->hung) return "the driver did not answer in time";
    if (wr_process_resident_mib(memory) > MEMORY_LIMIT_MIB)
      return "the driver took too much memory";
  }
  return NULL;
}

// Sends the request, if there is one. A child that gives no answer is ended, and gets one made up.
static reply exchange(wr_arena *arena, wr_device *device, const wr_case *request) {
  device->signal = device->hung = 0;
  double limit = request ? device->timeout_seconds
                         : WR_MAX(device->timeout_seconds, WR_DEVICE_DEFAULT_TIMEOUT_SECONDS);
  bool was_sent = !request || wr_channel_send(device->socket, &request->base);
  const char *silence = was_sent ? await_answer(arena, device, limit) : NULL;
  const reply *received =
      was_sent && !silence
          ? wr_channel_receive(arena, device->socket, &wringer__device_reply__descriptor)
          : NULL;
  if (received) return *received;
  int status = stop(device);
  if (!silence && WIFSIGNALED(status)) {
    device->signal = WTERMSIG(status);
    silence = wr_arena_format(arena, "the driver crashed with %s",
                              wr_process_signal_name(arena, device->signal));
  }
  return (reply){.status = WR_DEVICE_FAILED,
                 .text = silence ? (char *)silence : "the driver ended its process"};
}

// On failure, errno says why.
static bool fork_child(wr_device *device) {
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets)) return false;
  pid_t process = wr_process_fork();
  if (process <= 0) close(sockets[0]);
  if (process == 0) become_child(device, sockets[1]);
  close(sockets[1]);
  device->process = WR_MAX(process, 0);
  device->socket = sockets[0];
  return process > 0;
}

static void start(wr_device *device) {
  if (!fork_child(device)) {
    device->unavailable = wr_arena_string(&device->arena, strerror(errno));
    return;
  }
  reply greeting = exchange(&device->arena, device, NULL);
  if (greeting.status != WR_DEVICE_RAN) {
    device->unavailable = greeting.text;
    stop(device);
    return;
  }
  char *rest = greeting.text;
  device->facts.subgroup_size = (uint32_t)strtoul(rest, &rest, 10);
  device->facts.family = (uint32_t)strtoul(rest, &rest, 10);
  device->facts.is_software = strtoul(rest, &rest, 10);
  device->facts.name = strsep(&rest, "\n") + 1;
  device->facts.release = strsep(&rest, "\n");
  device->facts.profile = rest;
}

wr_device *wr_device_create(const char *name, double timeout_seconds) {
  wr_arena arena = {0};
  wr_device *device = WR_NEW(&arena, wr_device);
  device->wanted_name = wr_arena_string(&arena, name ? name : "");
  device->facts.name = "";
  device->timeout_seconds =
      timeout_seconds > 0 ? timeout_seconds : WR_DEVICE_DEFAULT_TIMEOUT_SECONDS;
  device->arena = arena;
  return device;
}

void wr_device_destroy(wr_device *device) {
  if (!device) return;
  stop(device);
  wr_arena arena = device->arena;
  wr_arena_release(&arena);
}

// Without an input, the driver only compiles.
static wr_device_result send_module(wr_arena *arena, wr_device *device, wr_words module,
                                    const char *entry_point, const wr_input *input) {
  wr_case *request = wr_case_create(arena);
  wr_case_set_words(request, module);
  request->entry_point = (char *)entry_point;
  if (input) wr_case_add_input(arena, request, (wr_input *)input);
  reply response = exchange(arena, device, request);
  // A lost device stays lost until it is opened again.
  if (response.status == WR_DEVICE_FAILED) stop(device);
  return (wr_device_result){(wr_device_status)response.status,
                            response.text,
                            wr_arena_string(arena, device->facts.name),
                            response.status == WR_DEVICE_RAN ? response.after : NULL,
                            device->signal,
                            device->hung};
}

// A driver without its GPU leaves the buffers as they were, or dies when it is given work.
static bool runs_shaders(wr_device *device) {
  WR_SCOPED_ARENA(arena);
  const wr_input *after = send_module(&arena, device, wr_driver_assemble(&arena, SIGN_OF_LIFE), "",
                                      wr_input_create(&arena))
                              .after;
  return after && after->resources[0]->data.data[0];
}

bool wr_device_open(wr_device *device, wr_error *error) {
  while (!device->process && !device->unavailable) {
    bool is_first_time = !*device->facts.name;
    start(device);
    if (is_first_time && device->process && !device->facts.is_software)
      device->facts.only_compiles = !runs_shaders(device);
  }
  if (!device->unavailable) return true;
  bool is_swiftshader = !strcasecmp(device->wanted_name, WR_SWIFTSHADER);
  return WR_FAIL(error, "%s (%s)", device->unavailable,
                 is_swiftshader ? "SwiftShader comes with Chromium, in Debian's chromium-common"
                                : "lavapipe needs no GPU, and is in Debian's mesa-vulkan-drivers");
}

const char *wr_device_name(const wr_device *device) { return device->facts.name; }

const wr_device_facts *wr_device_facts_of(const wr_device *device) { return &device->facts; }

// The interpreter makes up the results of these, so a shader that has one could not be judged.
static void add_made_up(wr_arena *arena, wr_profile *profile) {
  for (size_t i = 0; i < wr_core_set.opcode_count; i++) {
    const char *name = wr_core_set.opcodes[i].name;
    if (strstr(name, "OpDPd") || strstr(name, "OpFwidth") || strstr(name, "OpImageSample") ||
        strstr(name, "Gather") || strstr(name, "OpImageQueryLod"))
      WR_PUSH(arena, &profile->lacks, name);
  }
  WR_PUSH(arena, &profile->lacks, "GLSL.std.450.InterpolateAtCentroid");
  WR_PUSH(arena, &profile->lacks, "GLSL.std.450.InterpolateAtSample");
  WR_PUSH(arena, &profile->lacks, "GLSL.std.450.InterpolateAtOffset");
}

bool wr_device_ask_profile(wr_arena *arena, const char *name, wr_profile *profile,
                           wr_error *error) {
  wr_device *device = wr_device_create(name, 0);
  wr_strings lacks = profile->lacks;
  bool is_known = wr_device_open(device, error) &&
                  wr_profile_parse(arena, device->facts.profile, profile, error);
  profile->lacks = lacks;
  if (!device->facts.only_compiles) add_made_up(arena, profile);
  wr_device_destroy(device);
  return is_known;
}

// The loader's devices come first. One that it knows as SwiftShader stands for ours.
wr_device *wr_device_next(size_t *position) {
  WR_SCOPED_ARENA(arena);
  while (*position <= MOST_DEVICES) {
    bool is_last = *position == MOST_DEVICES;
    wr_device *device =
        wr_device_create(is_last ? WR_SWIFTSHADER : wr_arena_format(&arena, "%zu", *position), 0);
    ++*position;
    if (wr_device_open(device, NULL) &&
        (is_last || !strcasestr(device->facts.name, WR_SWIFTSHADER)))
      return device;
    if (!is_last && device->unavailable) *position = MOST_DEVICES;
    wr_device_destroy(device);
  }
  return NULL;
}

static wr_device_result send_stage(wr_arena *arena, wr_device *device, wr_words words,
                                   const char *entry_point, const wr_input *input) {
  wr_error error;
  if (!wr_device_open(device, &error))
    return (wr_device_result){WR_DEVICE_UNAVAILABLE, wr_arena_string(arena, error.message), ""};
  wr_device_result result = {WR_DEVICE_UNSUPPORTED, "the device compiles shaders, but runs none",
                             wr_arena_string(arena, device->facts.name)};
  if (input && device->facts.only_compiles) return result;
  const wr_module *module = wr_module_parse(arena, words, NULL);
  const wr_instruction *entry = module ? wr_module_entry_point(module, entry_point) : NULL;
  if (!entry || !wr_stage_needs_enclosure(wr_instruction_operand(entry, 0)))
    return send_module(arena, device, words, entry_point, input);
  wr_enclosure enclosure = wr_enclosure_create(module, input ? input : wr_input_create(arena));
  words = wr_enclose(arena, &enclosure, module, entry_point, &error);
  if (!words.count) {
    result.reason = wr_arena_string(arena, error.message);
    return result;
  }
  result = send_module(arena, device, words, "",
                       input ? wr_enclosure_input(arena, &enclosure, input) : NULL);
  if (result.after)
    result.outputs = wr_enclosure_open(arena, &enclosure, result.after, &result.discarded);
  return result;
}

wr_device_result wr_device_run(wr_arena *arena, wr_device *device, wr_words module,
                               const char *entry_point, const wr_input *input) {
  return send_stage(arena, device, module, entry_point, input ? input : wr_input_create(arena));
}

wr_device_result wr_device_compile(wr_arena *arena, wr_device *device, wr_words module,
                                   const char *entry_point) {
  return send_stage(arena, device, module, entry_point, NULL);
}
