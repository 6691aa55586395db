// Loads Vulkan, and opens the device that the user named.
#include <dlfcn.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/device/vulkan/context.h"

enum { DEVICE_LIMIT = 64, QUEUE_FAMILY_LIMIT = 64 };

// Browsers bring SwiftShader, and do not tell the loader. A user's own choice of drivers stands.
static void reveal_swiftshader(void) {
  if (getenv("VK_ICD_FILENAMES") || getenv("VK_DRIVER_FILES")) return;
  wr_strings manifests = WR_STRINGS("/usr/lib/chromium/vk_swiftshader_icd.json",
                                    "/usr/lib64/chromium-browser/vk_swiftshader_icd.json",
                                    "/opt/google/chrome/vk_swiftshader_icd.json");
  WR_FOREACH(path, &manifests) {
    if (wr_file_exists(*path)) setenv("VK_ICD_FILENAMES", *path, false);
  }
}

// Mesa puts the reason on the line after a heading.
static VKAPI_ATTR VkBool32 VKAPI_CALL note_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity
                                                   __attribute__((unused)),
                                                   VkDebugUtilsMessageTypeFlagsEXT types
                                                   __attribute__((unused)),
                                                   const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                   void *driver) {
  WR_SCOPED_ARENA(arena);
  wr_error *message = &((wr_driver *)driver)->message;
  wr_strings lines = wr_string_split(&arena, data->pMessage, "\n");
  if (*message->message || !lines.count) return VK_FALSE;
  const char *line = lines.items[lines.count > 1 && wr_string_ends_with(lines.items[0], ":")];
  wr_error_set(message, "%s", line + strspn(line, " "));
  return VK_FALSE;
}

static void listen_for_errors(wr_driver *vk, VkInstance instance) {
  VkDebugUtilsMessengerCreateInfoEXT settings = {
      VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT, .pfnUserCallback = note_message,
      .pUserData = vk};
  VkDebugUtilsMessengerEXT messenger;
  if (vk->CreateDebugUtilsMessengerEXT)
    vk->CreateDebugUtilsMessengerEXT(instance, &settings, NULL, &messenger);
}

static VkInstance create_instance(wr_driver *vk, wr_error *error) {
  void *loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  PFN_vkGetInstanceProcAddr find =
      loader ? (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr") : NULL;
  if (!find) return WR_FAIL_NULL(error, "there is no Vulkan loader (libvulkan.so.1)");
  VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                   .pApplicationName = "wringer", .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo settings = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                   .pApplicationInfo = &application, .enabledExtensionCount = 1,
                                   .ppEnabledExtensionNames =
                                       (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME}};
  VkInstance instance = NULL;
  if (((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&settings, NULL, &instance))
    return WR_FAIL_NULL(error, "there is no Vulkan driver");
#define LOAD_FUNCTION(name) vk->name = (PFN_vk##name)find(instance, "vk" #name);
  WR_VULKAN_FUNCTIONS(LOAD_FUNCTION)
  listen_for_errors(vk, instance);
  return instance;
}

// Mesa's software driver is known by one name and reports another.
static bool has_name(const char *device_name, uint64_t index, const char *wanted) {
  uint64_t number = 0;
  if (wr_string_to_number(wanted, &number) && number < DEVICE_LIMIT) return number == index;
  return strcasestr(device_name, strcasecmp(wanted, "lavapipe") ? wanted : "llvmpipe");
}

static bool choose_device(wr_arena *arena, wr_driver *vk, VkInstance instance, const char *name,
                          wr_error *error) {
  VkPhysicalDevice devices[DEVICE_LIMIT];
  uint32_t count = DEVICE_LIMIT;
  if (vk->EnumeratePhysicalDevices(instance, &count, devices) < 0 || !count)
    return WR_FAIL(error, "there is no Vulkan device");
  wr_strings names = {0};
  for (uint32_t i = 0; i < count; i++) {
    vk->physical = devices[i];
    vk->GetPhysicalDeviceProperties(vk->physical, &vk->properties);
    WR_PUSH(arena, &names, wr_arena_format(arena, "%u: %s", i, vk->properties.deviceName));
    if (!has_name(vk->properties.deviceName, i, name)) continue;
    return vk->properties.apiVersion >= VK_API_VERSION_1_1 ||
           WR_FAIL(error, "%s does not have Vulkan 1.1", vk->properties.deviceName);
  }
  return WR_FAIL(error, "no device is named '%s'; there is %s", name,
                 wr_strings_join(arena, names, "; "));
}

// One that can also draw, if there is one.
static uint32_t choose_family(wr_driver *vk) {
  VkQueueFamilyProperties families[QUEUE_FAMILY_LIMIT];
  uint32_t count = QUEUE_FAMILY_LIMIT, family = 0;
  vk->GetPhysicalDeviceQueueFamilyProperties(vk->physical, &count, families);
  for (uint32_t i = 0; i < count && !vk->can_draw; i++) {
    if (!(families[i].queueFlags & VK_QUEUE_COMPUTE_BIT)) continue;
    family = i;
    vk->can_draw = families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT;
  }
  return family;
}

static bool create_device(wr_driver *vk) {
  uint32_t family = choose_family(vk);
  VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                   .queueFamilyIndex = family, .queueCount = 1,
                                   .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               &vk->features.core,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = (uint32_t)vk->extensions.count,
                               .ppEnabledExtensionNames = vk->extensions.items};
  if (vk->CreateDevice(vk->physical, &device, NULL, &vk->device)) return false;
  vk->GetDeviceQueue(vk->device, family, 0, &vk->queue);
  VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                  VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family};
  VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandBufferCount = 1};
  VkSamplerCreateInfo sampler = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
  return !vk->CreateCommandPool(vk->device, &pool, NULL, &commands.commandPool) &&
         !vk->AllocateCommandBuffers(vk->device, &commands, &vk->commands) &&
         !vk->CreateSampler(vk->device, &sampler, NULL, &vk->sampler);
}

wr_driver *wr_driver_open(wr_arena *arena, const char *name, wr_error *error) {
  wr_driver *vk = WR_NEW(arena, wr_driver);
  if (!strcasecmp(name, WR_SWIFTSHADER)) reveal_swiftshader();
  VkInstance instance = create_instance(vk, error);
  if (!instance || !choose_device(arena, vk, instance, name, error)) return NULL;
  wr_vulkan_query_features(arena, vk);
  return create_device(vk) ? vk
                           : WR_FAIL_NULL(error, "%s does not open", vk->properties.deviceName);
}

static const char *release_of(wr_arena *arena, const wr_driver *driver) {
  uint32_t number = driver->properties.driverVersion;
  return *driver->features.maker.driverInfo
             ? wr_string_first_line(arena, driver->features.maker.driverInfo)
             : wr_arena_format(arena, "%u.%u.%u", VK_API_VERSION_MAJOR(number),
                               VK_API_VERSION_MINOR(number), VK_API_VERSION_PATCH(number));
}

wr_device_facts wr_driver_facts(wr_arena *arena, const wr_driver *driver) {
  return (wr_device_facts){driver->properties.deviceName,
                           driver->features.subgroups.subgroupSize,
                           strstr(driver->features.maker.driverInfo, "Mesa")
                               ? VK_VENDOR_ID_MESA
                               : driver->properties.vendorID,
                           driver->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                           .release = release_of(arena, driver),
                           .profile = wr_profile_print(arena, wr_vulkan_profile(arena, driver))};
}
