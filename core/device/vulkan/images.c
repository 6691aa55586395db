// Images and texel buffers.
#include "core/device/vulkan/context.h"

static const VkFormat FORMATS[] = {
    [SpvImageFormatR8] = VK_FORMAT_R8_UNORM,
    [SpvImageFormatR8Snorm] = VK_FORMAT_R8_SNORM,
    [SpvImageFormatR8i] = VK_FORMAT_R8_SINT,
    [SpvImageFormatR8ui] = VK_FORMAT_R8_UINT,
    [SpvImageFormatR16f] = VK_FORMAT_R16_SFLOAT,
    [SpvImageFormatR16] = VK_FORMAT_R16_UNORM,
    [SpvImageFormatR16Snorm] = VK_FORMAT_R16_SNORM,
    [SpvImageFormatR16i] = VK_FORMAT_R16_SINT,
    [SpvImageFormatR16ui] = VK_FORMAT_R16_UINT,
    [SpvImageFormatR32f] = VK_FORMAT_R32_SFLOAT,
    [SpvImageFormatR32i] = VK_FORMAT_R32_SINT,
    [SpvImageFormatR32ui] = VK_FORMAT_R32_UINT,
    [SpvImageFormatRg8] = VK_FORMAT_R8G8_UNORM,
    [SpvImageFormatRg8Snorm] = VK_FORMAT_R8G8_SNORM,
    [SpvImageFormatRg8i] = VK_FORMAT_R8G8_SINT,
    [SpvImageFormatRg8ui] = VK_FORMAT_R8G8_UINT,
    [SpvImageFormatRg16f] = VK_FORMAT_R16G16_SFLOAT,
    [SpvImageFormatRg16] = VK_FORMAT_R16G16_UNORM,
    [SpvImageFormatRg16Snorm] = VK_FORMAT_R16G16_SNORM,
    [SpvImageFormatRg16i] = VK_FORMAT_R16G16_SINT,
    [SpvImageFormatRg16ui] = VK_FORMAT_R16G16_UINT,
    [SpvImageFormatRg32f] = VK_FORMAT_R32G32_SFLOAT,
    [SpvImageFormatRg32i] = VK_FORMAT_R32G32_SINT,
    [SpvImageFormatRg32ui] = VK_FORMAT_R32G32_UINT,
    [SpvImageFormatRgba8] = VK_FORMAT_R8G8B8A8_UNORM,
    [SpvImageFormatRgba8Snorm] = VK_FORMAT_R8G8B8A8_SNORM,
    [SpvImageFormatRgba8i] = VK_FORMAT_R8G8B8A8_SINT,
    [SpvImageFormatRgba8ui] = VK_FORMAT_R8G8B8A8_UINT,
    [SpvImageFormatRgba16f] = VK_FORMAT_R16G16B16A16_SFLOAT,
    [SpvImageFormatRgba16] = VK_FORMAT_R16G16B16A16_UNORM,
    [SpvImageFormatRgba16Snorm] = VK_FORMAT_R16G16B16A16_SNORM,
    [SpvImageFormatRgba16i] = VK_FORMAT_R16G16B16A16_SINT,
    [SpvImageFormatRgba16ui] = VK_FORMAT_R16G16B16A16_UINT,
    [SpvImageFormatRgba32f] = VK_FORMAT_R32G32B32A32_SFLOAT,
    [SpvImageFormatRgba32i] = VK_FORMAT_R32G32B32A32_SINT,
    [SpvImageFormatRgba32ui] = VK_FORMAT_R32G32B32A32_UINT,
    [SpvImageFormatR64i] = VK_FORMAT_R64_SINT,
    [SpvImageFormatR64ui] = VK_FORMAT_R64_UINT,
    [SpvImageFormatRgb10A2] = VK_FORMAT_A2B10G10R10_UNORM_PACK32,
    [SpvImageFormatRgb10a2ui] = VK_FORMAT_A2B10G10R10_UINT_PACK32,
    [SpvImageFormatR11fG11fB10f] = VK_FORMAT_B10G11R11_UFLOAT_PACK32,
};

static const VkImageSubresourceRange WHOLE_IMAGE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0,
                                                    VK_REMAINING_ARRAY_LAYERS};

static uint32_t spirv_format(const wr_vulkan_descriptor *descriptor) {
  uint32_t format = descriptor->resource->format;
  return format && format < WR_COUNT_OF(FORMATS) ? format : descriptor->port->image.format;
}

static bool refuse(wr_vulkan_job *job, const wr_vulkan_descriptor *descriptor) {
  return WR_VULKAN_REFUSE(job, "the device has no %s image like that of binding %u:%u",
                          wr_enumerant_name("ImageFormat", spirv_format(descriptor)),
                          descriptor->port->set, descriptor->port->binding);
}

bool wr_vulkan_create_texel_view(wr_vulkan_job *job, wr_vulkan_descriptor *descriptor) {
  const VkPhysicalDeviceLimits *limits = &job->vk->properties.limits;
  const VkDescriptorBufferInfo *range = &descriptor->range;
  VkFormat format = FORMATS[spirv_format(descriptor)];
  VkFormatProperties offered;
  job->vk->GetPhysicalDeviceFormatProperties(job->vk->physical, format, &offered);
  VkFormatFeatureFlags needed = descriptor->port->image.is_storage
                                    ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
                                    : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT;
  size_t texel_size = wr_image_format_size(spirv_format(descriptor));
  size_t count = range->range / texel_size;
  if (descriptor->resource->n_extent) count = WR_MIN(count, descriptor->resource->extent[0]);
  if (!(offered.bufferFeatures & needed) || !count || count > limits->maxTexelBufferElements ||
      range->offset % limits->minTexelBufferOffsetAlignment)
    return refuse(job, descriptor);
  VkBufferViewCreateInfo settings = {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                     .buffer = range->buffer, .format = format,
                                     .offset = range->offset, .range = count * texel_size};
  return WR_VULKAN_CALL(job, CreateBufferView, &settings, NULL, &descriptor->texels);
}

static uint32_t extent_along(const wr_resource *resource, size_t axis) {
  return axis < resource->n_extent ? WR_MAX(resource->extent[axis], 1) : 1;
}

static VkImageCreateInfo describe_image(const wr_vulkan_descriptor *descriptor) {
  const wr_image_traits *traits = &descriptor->port->image;
  const wr_resource *resource = descriptor->resource;
  size_t axes = traits->dimension == SpvDim1D ? 1 : traits->dimension == SpvDim3D ? 3 : 2;
  return (VkImageCreateInfo){
      VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = (VkImageType)(VK_IMAGE_TYPE_1D + axes - 1),
      .format = FORMATS[spirv_format(descriptor)],
      .extent = {extent_along(resource, 0), axes > 1 ? extent_along(resource, 1) : 1,
                 axes > 2 ? extent_along(resource, 2) : 1},
      .mipLevels = 1,
      .arrayLayers = traits->is_arrayed ? extent_along(resource, axes) : 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
               (traits->is_storage ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT)};
}

static bool fits(const wr_driver *vk, const wr_vulkan_descriptor *descriptor,
                 const VkImageCreateInfo *image) {
  VkImageFormatProperties most;
  if (vk->GetPhysicalDeviceImageFormatProperties(vk->physical, image->format, image->imageType,
                                                 image->tiling, image->usage, 0, &most))
    return false;
  const VkExtent3D *extent = &image->extent;
  return extent->width <= most.maxExtent.width && extent->height <= most.maxExtent.height &&
         extent->depth <= most.maxExtent.depth && image->arrayLayers <= most.maxArrayLayers &&
         (size_t)extent->width * extent->height * extent->depth * image->arrayLayers *
                 wr_image_format_size(spirv_format(descriptor)) <=
             descriptor->range.range;
}

static bool create_view(wr_vulkan_job *job, wr_vulkan_descriptor *descriptor,
                        const VkImageCreateInfo *image) {
  int first_type =
      descriptor->port->image.is_arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
  VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                .image = descriptor->image,
                                .viewType = (VkImageViewType)(first_type + image->imageType),
                                .format = image->format, .subresourceRange = WHOLE_IMAGE};
  descriptor->view.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
  return WR_VULKAN_CALL(job, CreateImageView, &view, NULL, &descriptor->view.imageView);
}

bool wr_vulkan_create_image(wr_vulkan_job *job, wr_vulkan_descriptor *descriptor) {
  const wr_image_traits *traits = &descriptor->port->image;
  if (traits->is_multisampled || traits->dimension > SpvDim3D || descriptor->resource->memory)
    return WR_VULKAN_REFUSE(job,
                            "wringer cannot put a cube, multisampled or aliased image on a device");
  VkImageCreateInfo image = describe_image(descriptor);
  if (!fits(job->vk, descriptor, &image)) return refuse(job, descriptor);
  descriptor->region =
      (VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, image.arrayLayers},
                          .imageExtent = image.extent};
  if (!WR_VULKAN_CALL(job, CreateImage, &image, NULL, &descriptor->image)) return false;
  VkMemoryRequirements needs;
  job->vk->GetImageMemoryRequirements(job->vk->device, descriptor->image, &needs);
  return wr_vulkan_allocate(job, needs, 0, &descriptor->image_memory) &&
         WR_VULKAN_CALL(job, BindImageMemory, descriptor->image, descriptor->image_memory, 0) &&
         create_view(job, descriptor, &image);
}

void wr_vulkan_barrier(const wr_driver *vk, const VkImageMemoryBarrier *image) {
  VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vk->CmdPipelineBarrier(vk->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &memory, 0, NULL, image != NULL, image);
}

void wr_vulkan_upload_images(wr_vulkan_job *job) {
  const wr_driver *vk = job->vk;
  WR_FOREACH(descriptor, &job->descriptors) {
    if (!descriptor->image) continue;
    VkImageMemoryBarrier change = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                   .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                   .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                   .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                   .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                   .image = descriptor->image,
                                   .subresourceRange = WHOLE_IMAGE};
    wr_vulkan_barrier(vk, &change);
    vk->CmdCopyBufferToImage(vk->commands, descriptor->range.buffer, descriptor->image,
                             VK_IMAGE_LAYOUT_GENERAL, 1, &descriptor->region);
  }
}

void wr_vulkan_download_images(wr_vulkan_job *job) {
  WR_FOREACH(descriptor, &job->descriptors) {
    if (!descriptor->image) continue;
    job->vk->CmdCopyImageToBuffer(job->vk->commands, descriptor->image, VK_IMAGE_LAYOUT_GENERAL,
                                  descriptor->range.buffer, 1, &descriptor->region);
  }
}
