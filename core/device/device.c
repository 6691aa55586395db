// The child process that holds the driver.
#include "core/device/device.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/process.h"
#include "core/case/channel.h"
#include "core/device/driver.h"

typedef Wringer__DeviceReply reply;

struct wr_device {
  wr_arena arena; // It holds this structure too.
  const char *wanted_name, *name;
  double timeout_seconds;
  pid_t process; // 0 while there is none.
  int socket;
  int signal;              // That ended the last process, if it crashed.
  const char *unavailable; // Why it did not open, which would not change on a second try.
};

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
  return answer(socket, status, error.message, test_case->inputs[0]);
}

static void serve(wr_device *device, int socket) {
  wr_error error;
  wr_driver *driver = wr_driver_open(&device->arena, device->wanted_name, &error);
  if (!driver) {
    answer(socket, WR_DEVICE_UNAVAILABLE, error.message, NULL);
    return;
  }
  answer(socket, WR_DEVICE_RAN, wr_driver_name(driver), NULL);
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

static void set_timeout(int socket, double seconds) {
  struct timeval limit = {(time_t)seconds, (suseconds_t)(fmod(seconds, 1) * 1e6) | 1};
  setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

// Sends the request, if there is one. A child that gives no answer is ended, and gets one made up.
static reply exchange(wr_arena *arena, wr_device *device, const wr_case *request) {
  errno = device->signal = 0;
  const reply *received =
      !request || wr_channel_send(device->socket, &request->base)
          ? wr_channel_receive(arena, device->socket, &wringer__device_reply__descriptor)
          : NULL;
  if (received) return *received;
  bool timed_out = errno == EAGAIN;
  int status = stop(device);
  reply failure = {.status = WR_DEVICE_FAILED, .text = "the driver ended its process"};
  device->signal = !timed_out && WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (timed_out)
    failure.text = "the driver did not answer in time";
  else if (device->signal)
    failure.text = wr_arena_format(arena, "the driver crashed with %s",
                                   wr_process_signal_name(arena, device->signal));
  return failure;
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
  set_timeout(device->socket, WR_MAX(device->timeout_seconds, WR_DEVICE_DEFAULT_TIMEOUT_SECONDS));
  reply greeting = exchange(&device->arena, device, NULL);
  if (greeting.status == WR_DEVICE_RAN) {
    device->name = greeting.text;
    set_timeout(device->socket, device->timeout_seconds);
  } else {
    device->unavailable = greeting.text;
    stop(device);
  }
}

wr_device *wr_device_create(const char *name, double timeout_seconds) {
  wr_arena arena = {0};
  wr_device *device = WR_NEW(&arena, wr_device);
  device->wanted_name = wr_arena_string(&arena, name ? name : "");
  device->name = "";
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

bool wr_device_open(wr_device *device, wr_error *error) {
  if (!device->process && !device->unavailable) start(device);
  return !device->unavailable || WR_FAIL(error, "%s", device->unavailable);
}

const char *wr_device_name(const wr_device *device) { return device->name; }

wr_device_result wr_device_run(wr_arena *arena, wr_device *device, wr_words module,
                               const char *entry_point, const wr_input *input) {
  if (!wr_device_open(device, NULL))
    return (wr_device_result){WR_DEVICE_UNAVAILABLE, wr_arena_string(arena, device->unavailable),
                              ""};
  wr_case *request = wr_case_create(arena);
  wr_case_set_words(request, module);
  request->entry_point = (char *)entry_point;
  wr_case_add_input(arena, request, input ? (wr_input *)input : wr_input_create(arena));
  reply response = exchange(arena, device, request);
  // A lost device stays lost until it is opened again.
  if (response.status == WR_DEVICE_FAILED) stop(device);
  return (wr_device_result){
      (wr_device_status)response.status, response.text, wr_arena_string(arena, device->name),
      response.status == WR_DEVICE_RAN ? response.after : NULL, device->signal};
}
