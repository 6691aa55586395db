// A descriptor, with memory that the host can see, for each resource that a shader uses.
#include "core/case/message.h"
#include "core/device/vulkan/context.h"

enum { DESCRIPTOR_LIMIT = 4096, DEFAULT_SIZE_LIMIT = 64 << 20 };

bool wr_vulkan_succeeded(wr_vulkan_job *job, VkResult result, const char *function) {
  if (result == VK_SUCCESS) return true;
  if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
    return WR_VULKAN_REFUSE(job, "%s has too little memory", function);
  job->status = result == VK_ERROR_DEVICE_LOST ? WR_DEVICE_FAILED : WR_DEVICE_REFUSED;
  if (result == VK_ERROR_DEVICE_LOST) return WR_FAIL(job->error, "the device was lost");
  if (*job->vk->message.message)
    return WR_FAIL(job->error, "the driver says: %s", job->vk->message.message);
  return WR_FAIL(job->error, "%s failed with %d", function, (int)result);
}

bool wr_vulkan_allocate(wr_vulkan_job *job, VkMemoryRequirements needs, VkMemoryPropertyFlags flags,
                        VkDeviceMemory *memory) {
  VkPhysicalDeviceMemoryProperties offered;
  job->vk->GetPhysicalDeviceMemoryProperties(job->vk->physical, &offered);
  for (uint32_t i = 0; i < offered.memoryTypeCount; i++) {
    if (!(needs.memoryTypeBits >> i & 1) || flags & ~offered.memoryTypes[i].propertyFlags) continue;
    VkMemoryAllocateInfo settings = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, i};
    return WR_VULKAN_CALL(job, AllocateMemory, &settings, NULL, memory);
  }
  return WR_VULKAN_REFUSE(job, "the device has no fitting memory");
}

static bool fill_storage(wr_vulkan_job *job, wr_vulkan_storage *storage, wr_bytes data) {
  storage->size = data.size;
  VkBufferCreateInfo settings = {
      VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = data.size,
      .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
               VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT};
  if (!WR_VULKAN_CALL(job, CreateBuffer, &settings, NULL, &storage->buffer)) return false;
  VkMemoryRequirements needs;
  job->vk->GetBufferMemoryRequirements(job->vk->device, storage->buffer, &needs);
  void *mapped = NULL;
  if (!wr_vulkan_allocate(
          job, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
          &storage->memory) ||
      !WR_VULKAN_CALL(job, BindBufferMemory, storage->buffer, storage->memory, 0) ||
      !WR_VULKAN_CALL(job, MapMemory, storage->memory, 0, VK_WHOLE_SIZE, 0, &mapped))
    return false;
  storage->mapped = memcpy(mapped, data.data, data.size);
  return true;
}

static const wr_resource *owner_of_data(const wr_input *input, const wr_resource *resource) {
  for (size_t i = 0; resource->memory && i < input->n_resources; i++) {
    if (input->resources[i]->memory == resource->memory) return input->resources[i];
  }
  return resource;
}

static bool attach_storage(wr_vulkan_job *job, wr_vulkan_descriptor *descriptor) {
  const wr_resource *resource = descriptor->resource;
  wr_bytes data = wr_field_bytes(owner_of_data(job->input, resource)->data);
  size_t offset = resource->memory ? resource->offset : 0;
  if (offset >= data.size)
    return WR_VULKAN_REFUSE(job, "binding %u:%u is empty", resource->set, resource->binding);
  WR_FOREACH(storage, &job->storages) {
    if (resource->memory && (*storage)->shared_memory == resource->memory)
      descriptor->storage = *storage;
  }
  if (!descriptor->storage) {
    descriptor->storage = WR_NEW(job->arena, wr_vulkan_storage);
    descriptor->storage->shared_memory = resource->memory;
    WR_PUSH(job->arena, &job->storages, descriptor->storage);
    if (!fill_storage(job, descriptor->storage, data)) return false;
  }
  descriptor->range =
      (VkDescriptorBufferInfo){descriptor->storage->buffer, offset, data.size - offset};
  return true;
}

// As the interpreter fills in what an input lacks.
static wr_resource *add_default(wr_vulkan_job *job, const wr_port *port, uint32_t array_element) {
  bool is_image = port->kind == WR_RESOURCE(IMAGE);
  wr_resource *resource =
      wr_input_add(job->arena, job->input, port->kind, port->set, port->binding, (wr_bytes){0});
  resource->array_element = array_element;
  size_t count = is_image ? 1 : WR_DEFAULT_RUNTIME_LENGTH;
  for (size_t i = 0; is_image && i < port->image.axis_count; i++) {
    WR_FIELD_APPEND(job->arena, resource, extent, WR_DEFAULT_IMAGE_EXTENT);
    count *= WR_DEFAULT_IMAGE_EXTENT;
  }
  size_t size = WR_MIN(port->fixed_size + count * port->stride, DEFAULT_SIZE_LIMIT);
  resource->data = (ProtobufCBinaryData){size, WR_NEW_ARRAY(job->arena, uint8_t, size)};
  return resource;
}

static VkDescriptorType descriptor_type(const wr_port *port) {
  if (port->kind == WR_RESOURCE(BUFFER))
    return port->storage_class == SpvStorageClassUniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                                         : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  if (port->is_opaque) return VK_DESCRIPTOR_TYPE_SAMPLER;
  if (port->image.dimension == SpvDimBuffer)
    return port->image.is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                                  : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  if (port->image.is_combined) return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  return port->image.is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                                : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

static bool check_range(wr_vulkan_job *job, const wr_vulkan_descriptor *descriptor) {
  const VkPhysicalDeviceLimits *limits = &job->vk->properties.limits;
  bool is_uniform = descriptor->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  VkDeviceSize alignment = is_uniform ? limits->minUniformBufferOffsetAlignment
                                      : limits->minStorageBufferOffsetAlignment;
  uint32_t longest = is_uniform ? limits->maxUniformBufferRange : limits->maxStorageBufferRange;
  return (!(descriptor->range.offset % alignment) && descriptor->range.range <= longest) ||
         WR_VULKAN_REFUSE(job, "the offset or size of binding %u:%u does not suit the device",
                          descriptor->port->set, descriptor->port->binding);
}

static bool create_descriptor(wr_vulkan_job *job, const wr_port *port, uint32_t array_element) {
  if (job->descriptors.count == DESCRIPTOR_LIMIT)
    return WR_VULKAN_REFUSE(job, "the shader has more than %d descriptors", DESCRIPTOR_LIMIT);
  WR_PUSH(job->arena, &job->descriptors,
          (wr_vulkan_descriptor){port, descriptor_type(port), array_element,
                                 .view.sampler = job->vk->sampler});
  wr_vulkan_descriptor *descriptor = &job->descriptors.items[job->descriptors.count - 1];
  if (port->is_opaque || job->only_compiles) return true;
  descriptor->resource =
      wr_input_find(job->input, port->kind, port->set, port->binding, array_element);
  if (!descriptor->resource) descriptor->resource = add_default(job, port, array_element);
  if (!attach_storage(job, descriptor)) return false;
  if (port->kind == WR_RESOURCE(BUFFER)) return check_range(job, descriptor);
  return port->image.dimension == SpvDimBuffer ? wr_vulkan_create_texel_view(job, descriptor)
                                               : wr_vulkan_create_image(job, descriptor);
}

static uint32_t descriptor_count(const wr_input *input, const wr_port *port) {
  uint32_t count = WR_MAX(port->array_length, 1);
  while (!port->array_length && wr_input_find(input, port->kind, port->set, port->binding, count))
    count++;
  return count;
}

// Several variables may have one binding, which then has the descriptors of the longest.
static bool create_binding(wr_vulkan_job *job, const wr_port *port) {
  WR_FOREACH(descriptor, &job->descriptors) {
    if (descriptor->port->set != port->set || descriptor->port->binding != port->binding) continue;
    return descriptor->type == descriptor_type(port) ||
           WR_VULKAN_REFUSE(job, "binding %u:%u has two descriptor types", port->set,
                            port->binding);
  }
  uint32_t count = 0;
  WR_FOREACH(alias, &job->interface->ports) {
    if (alias->kind == port->kind && alias->set == port->set && alias->binding == port->binding)
      count = WR_MAX(count, descriptor_count(job->input, alias));
  }
  for (uint32_t i = 0; i < count; i++) {
    if (!create_descriptor(job, port, i)) return false;
  }
  return true;
}

bool wr_vulkan_create_resources(wr_vulkan_job *job) {
  WR_FOREACH(port, &job->interface->ports) {
    bool is_descriptor = port->kind == WR_RESOURCE(BUFFER) || port->kind == WR_RESOURCE(IMAGE);
    if (!is_descriptor || !port->is_used) continue;
    if (port->set >= job->vk->properties.limits.maxBoundDescriptorSets)
      return WR_VULKAN_REFUSE(job, "the device has no descriptor set %u", port->set);
    if (!create_binding(job, port)) return false;
  }
  return true;
}

void wr_vulkan_read_resources(wr_vulkan_job *job) {
  WR_FOREACH(descriptor, &job->descriptors) {
    const wr_vulkan_storage *storage = descriptor->storage;
    if (!storage) continue;
    ProtobufCBinaryData data = {storage->size,
                                wr_arena_copy(job->arena, storage->mapped, storage->size)};
    descriptor->resource->data = data;
    for (size_t i = 0; storage->shared_memory && i < job->input->n_resources; i++) {
      if (job->input->resources[i]->memory == storage->shared_memory)
        job->input->resources[i]->data = data;
    }
  }
}

void wr_vulkan_destroy_resources(wr_vulkan_job *job) {
  const wr_driver *vk = job->vk;
  WR_FOREACH(descriptor, &job->descriptors) {
    vk->DestroyBufferView(vk->device, descriptor->texels, NULL);
    vk->DestroyImageView(vk->device, descriptor->view.imageView, NULL);
    vk->DestroyImage(vk->device, descriptor->image, NULL);
    vk->FreeMemory(vk->device, descriptor->image_memory, NULL);
  }
  WR_FOREACH(storage, &job->storages) {
    vk->DestroyBuffer(vk->device, (*storage)->buffer, NULL);
    vk->FreeMemory(vk->device, (*storage)->memory, NULL);
  }
}
