// What the parts of the Vulkan back end share.
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "core/device/driver.h"
#include "core/interpreter/interpreter.h"

// clang-format off
#define WR_VULKAN_FUNCTIONS(X) \
  X(EnumeratePhysicalDevices) X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) \
  X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceMemoryProperties) \
  X(GetPhysicalDeviceQueueFamilyProperties) X(GetPhysicalDeviceFormatProperties) \
  X(GetPhysicalDeviceImageFormatProperties) X(EnumerateDeviceExtensionProperties) X(CreateDevice) \
  X(GetDeviceQueue) X(CreateBuffer) X(DestroyBuffer) X(GetBufferMemoryRequirements) \
  X(AllocateMemory) X(FreeMemory) X(BindBufferMemory) X(MapMemory) X(CreateBufferView) \
  X(DestroyBufferView) X(CreateImage) X(DestroyImage) X(GetImageMemoryRequirements) \
  X(BindImageMemory) X(CreateImageView) X(DestroyImageView) X(CreateSampler) \
  X(CreateShaderModule) X(DestroyShaderModule) X(CreateDescriptorSetLayout) \
  X(DestroyDescriptorSetLayout) X(CreatePipelineLayout) X(DestroyPipelineLayout) \
  X(CreateComputePipelines) X(DestroyPipeline) X(CreateDescriptorPool) X(DestroyDescriptorPool) \
  X(AllocateDescriptorSets) X(UpdateDescriptorSets) X(CreateCommandPool) \
  X(AllocateCommandBuffers) X(BeginCommandBuffer) X(EndCommandBuffer) X(CmdBindPipeline) \
  X(CmdBindDescriptorSets) X(CmdPushConstants) X(CmdPipelineBarrier) \
  X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer) X(QueueSubmit) X(QueueWaitIdle) \
  X(CmdDispatchBase) X(CreateRenderPass) X(DestroyRenderPass) X(CreateFramebuffer) \
  X(DestroyFramebuffer) X(CreateGraphicsPipelines) X(CmdBeginRenderPass) X(CmdDraw) \
  X(CmdEndRenderPass) X(CreateDebugUtilsMessengerEXT)
// clang-format on

// Every one that the device has is enabled.
typedef struct {
  VkPhysicalDeviceFeatures2 core;
  VkPhysicalDeviceVulkan11Features vulkan11;
  VkPhysicalDeviceVulkan12Features vulkan12;
  VkPhysicalDeviceVulkan13Features vulkan13;
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic_float;
  VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT atomic_float2;
  VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR workgroup_layout;
  VkPhysicalDeviceSubgroupProperties subgroups;
  VkPhysicalDeviceFloatControlsProperties float_controls;
  VkPhysicalDeviceDriverProperties maker;
} wr_vulkan_features;

struct wr_driver {
#define WR_DECLARE_FUNCTION(name) PFN_vk##name name;
  WR_VULKAN_FUNCTIONS(WR_DECLARE_FUNCTION)
#undef WR_DECLARE_FUNCTION
  VkPhysicalDevice physical;
  VkPhysicalDeviceProperties properties;
  wr_vulkan_features features;
  wr_strings extensions; // Those enabled.
  VkDevice device;
  VkQueue queue;
  bool can_draw;
  VkCommandBuffer commands;
  VkSampler sampler;
  wr_error message; // The first error that the driver has told of in this job.
};

// Fills in `features` and `extensions`.
void wr_vulkan_query_features(wr_arena *arena, wr_driver *driver);
// 0 for an execution model that cannot run on the device.
VkShaderStageFlagBits wr_vulkan_stage(const wr_driver *driver, uint32_t execution_model);
const wr_profile *wr_vulkan_profile(wr_arena *arena, const wr_driver *driver);
// Fails, saying what is missing, unless the device can run the module.
bool wr_vulkan_check_module(const wr_driver *driver, const wr_module *module, wr_error *error);

// The host's copy of a resource, or of all that share a memory.
typedef struct {
  VkBuffer buffer;
  VkDeviceMemory memory;
  uint8_t *mapped;
  size_t size;
  uint32_t shared_memory;
} wr_vulkan_storage;

typedef struct {
  const wr_port *port;
  VkDescriptorType type;
  uint32_t array_element;
  wr_resource *resource; // NULL for a sampler.
  wr_vulkan_storage *storage;
  VkDescriptorBufferInfo range;
  VkBufferView texels;
  VkImage image;
  VkDeviceMemory image_memory;
  VkDescriptorImageInfo view;
  VkBufferImageCopy region;
} wr_vulkan_descriptor;

// One dispatch or draw. A step that fails sets `status` and `error`.
typedef struct {
  wr_arena *arena;
  wr_driver *vk;
  wr_input *input;
  const wr_interface *interface;
  wr_device_status status;
  wr_error *error;
  VkShaderStageFlagBits stage;
  bool only_compiles; // Then descriptors have nothing behind them.
  WR_VECTOR(wr_vulkan_storage *) storages;
  WR_VECTOR(wr_vulkan_descriptor) descriptors; // The elements of an array are neighbours.
} wr_vulkan_job;

bool wr_vulkan_succeeded(wr_vulkan_job *job, VkResult result, const char *function);
#define WR_VULKAN_CALL(job, name, ...) \
  wr_vulkan_succeeded(job, (job)->vk->name((job)->vk->device, __VA_ARGS__), "vk" #name)
#define WR_VULKAN_REFUSE(job, ...) \
  ((job)->status = WR_DEVICE_UNSUPPORTED, WR_FAIL((job)->error, __VA_ARGS__))

// Makes the job's descriptors, with the input's data in them.
bool wr_vulkan_create_resources(wr_vulkan_job *job);
// Copies what the storages hold back into the input.
void wr_vulkan_read_resources(wr_vulkan_job *job);
void wr_vulkan_destroy_resources(wr_vulkan_job *job);
bool wr_vulkan_allocate(wr_vulkan_job *job, VkMemoryRequirements needs, VkMemoryPropertyFlags flags,
                        VkDeviceMemory *memory);

bool wr_vulkan_create_shader(wr_vulkan_job *job, wr_words words, VkShaderModule *shader);

// What a vertex or fragment shader needs besides its pipeline.
typedef struct {
  VkRenderPass pass;
  VkFramebuffer frame;
  VkShaderModule point;
} wr_vulkan_drawing;

bool wr_vulkan_create_drawing(wr_vulkan_job *job, wr_vulkan_drawing *drawing,
                              VkPipelineShaderStageCreateInfo shader, VkPipelineLayout layout,
                              VkPipeline *pipeline);
// Records a draw of one fragment, or of three vertices.
void wr_vulkan_draw(const wr_vulkan_job *job, const wr_vulkan_drawing *drawing);
void wr_vulkan_destroy_drawing(const wr_driver *vk, const wr_vulkan_drawing *drawing);

// These need the descriptor's storage and range.
bool wr_vulkan_create_texel_view(wr_vulkan_job *job, wr_vulkan_descriptor *descriptor);
bool wr_vulkan_create_image(wr_vulkan_job *job, wr_vulkan_descriptor *descriptor);
// Record the copies between the images and their storages.
void wr_vulkan_upload_images(wr_vulkan_job *job);
void wr_vulkan_download_images(wr_vulkan_job *job);
// Records that what follows sees all that went before.
void wr_vulkan_barrier(const wr_driver *vk, const VkImageMemoryBarrier *image);
