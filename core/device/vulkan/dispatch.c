// Builds a pipeline and runs it once.
#include "core/base/text.h"
#include "core/device/vulkan/context.h"

typedef struct {
  VkDescriptorSetLayout *set_layouts;
  VkDescriptorSet *sets;
  uint32_t set_count;
  VkDescriptorPool pool;
  wr_bytes push_constants;
  VkPipelineLayout layout;
  VkShaderModule shader;
  VkPipeline pipeline;
  wr_vulkan_drawing drawing;
} pipeline_objects;

static bool create_set_layout(wr_vulkan_job *job, uint32_t set, VkDescriptorSetLayout *layout) {
  WR_VECTOR(VkDescriptorSetLayoutBinding) bindings = {0};
  WR_FOREACH(descriptor, &job->descriptors) {
    if (descriptor->port->set != set) continue;
    if (descriptor->array_element && bindings.count)
      bindings.items[bindings.count - 1].descriptorCount++;
    else
      WR_PUSH(job->arena, &bindings,
              (VkDescriptorSetLayoutBinding){descriptor->port->binding, descriptor->type, 1,
                                             job->stage});
  }
  VkDescriptorSetLayoutCreateInfo settings = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                              .bindingCount = (uint32_t)bindings.count,
                                              .pBindings = bindings.items};
  return WR_VULKAN_CALL(job, CreateDescriptorSetLayout, &settings, NULL, layout);
}

static bool check_descriptor_counts(wr_vulkan_job *job) {
  const VkPhysicalDeviceLimits *limits = &job->vk->properties.limits;
  uint32_t counts[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER + 1] = {0};
  WR_FOREACH(descriptor, &job->descriptors) counts[descriptor->type]++;
  uint32_t combined = counts[VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER];
  return (counts[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER] <=
              limits->maxPerStageDescriptorStorageBuffers &&
          counts[VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER] <=
              limits->maxPerStageDescriptorUniformBuffers &&
          counts[VK_DESCRIPTOR_TYPE_SAMPLER] + combined <= limits->maxPerStageDescriptorSamplers &&
          counts[VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] +
                  counts[VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER] + combined <=
              limits->maxPerStageDescriptorSampledImages &&
          counts[VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] +
                  counts[VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER] <=
              limits->maxPerStageDescriptorStorageImages) ||
         WR_VULKAN_REFUSE(job, "the shader has more descriptors than the device takes");
}

static void write_descriptors(const wr_vulkan_job *job, const VkDescriptorSet *sets) {
  WR_FOREACH(descriptor, &job->descriptors) {
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = sets[descriptor->port->set],
                                  .dstBinding = descriptor->port->binding,
                                  .dstArrayElement = descriptor->array_element,
                                  .descriptorCount = 1,
                                  .descriptorType = descriptor->type,
                                  .pImageInfo = &descriptor->view,
                                  .pBufferInfo = &descriptor->range,
                                  .pTexelBufferView = &descriptor->texels};
    job->vk->UpdateDescriptorSets(job->vk->device, 1, &write, 0, NULL);
  }
}

static bool create_sets(wr_vulkan_job *job, pipeline_objects *objects) {
  VkDescriptorPoolSize *sizes =
      WR_NEW_ARRAY(job->arena, VkDescriptorPoolSize, job->descriptors.count);
  for (size_t i = 0; i < job->descriptors.count; i++) {
    sizes[i] = (VkDescriptorPoolSize){job->descriptors.items[i].type, 1};
    objects->set_count = WR_MAX(objects->set_count, job->descriptors.items[i].port->set + 1);
  }
  if (!objects->set_count) return true;
  objects->set_layouts = WR_NEW_ARRAY(job->arena, VkDescriptorSetLayout, objects->set_count);
  objects->sets = WR_NEW_ARRAY(job->arena, VkDescriptorSet, objects->set_count);
  for (uint32_t set = 0; set < objects->set_count; set++) {
    if (!create_set_layout(job, set, &objects->set_layouts[set])) return false;
  }
  if (job->only_compiles) return true;
  VkDescriptorPoolCreateInfo pool = {
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = objects->set_count,
      .poolSizeCount = (uint32_t)job->descriptors.count, .pPoolSizes = sizes};
  if (!WR_VULKAN_CALL(job, CreateDescriptorPool, &pool, NULL, &objects->pool)) return false;
  VkDescriptorSetAllocateInfo sets = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                      objects->pool, objects->set_count, objects->set_layouts};
  if (!WR_VULKAN_CALL(job, AllocateDescriptorSets, &sets, objects->sets)) return false;
  write_descriptors(job, objects->sets);
  return true;
}

// The resource's data, cut or padded with zeros to that size.
static uint8_t *resized(wr_arena *arena, const wr_resource *resource, size_t size) {
  uint8_t *data = WR_NEW_ARRAY(arena, uint8_t, size);
  if (resource && resource->data.len)
    memcpy(data, resource->data.data, WR_MIN(size, resource->data.len));
  return data;
}

static bool create_layout(wr_vulkan_job *job, pipeline_objects *objects) {
  VkPushConstantRange range = {job->stage};
  WR_FOREACH(port, &job->interface->ports) {
    if (port->kind == WR_RESOURCE(PUSH_CONSTANTS))
      range.size = WR_MAX(range.size, (port->fixed_size + 3) & ~3U);
  }
  if (range.size > job->vk->properties.limits.maxPushConstantsSize)
    return WR_VULKAN_REFUSE(job, "the device does not take %u bytes of push constants", range.size);
  const wr_resource *given = wr_input_find(job->input, WR_RESOURCE(PUSH_CONSTANTS), 0, 0, 0);
  objects->push_constants = (wr_bytes){resized(job->arena, given, range.size), range.size};
  VkPipelineLayoutCreateInfo settings = {
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = objects->set_count,
      .pSetLayouts = objects->set_layouts, .pushConstantRangeCount = range.size != 0,
      .pPushConstantRanges = &range};
  return WR_VULKAN_CALL(job, CreatePipelineLayout, &settings, NULL, &objects->layout);
}

static VkSpecializationInfo specialize(const wr_vulkan_job *job) {
  WR_VECTOR(VkSpecializationMapEntry) entries = {0};
  WR_VECTOR(uint8_t) data = {0};
  wr_map seen = {0};
  WR_FOREACH(port, &job->interface->ports) {
    if (port->kind != WR_RESOURCE(SPECIALIZATION)) continue;
    const wr_resource *given = wr_input_find(job->input, port->kind, 0, port->binding, 0);
    if (!given || wr_map_insert(job->arena, &seen, port->binding)->number++) continue;
    WR_PUSH(job->arena, &entries,
            (VkSpecializationMapEntry){port->binding, (uint32_t)data.count, port->fixed_size});
    WR_APPEND(job->arena, &data, resized(job->arena, given, sizeof(uint64_t)), sizeof(uint64_t));
  }
  return (VkSpecializationInfo){(uint32_t)entries.count, entries.items, data.count, data.items};
}

bool wr_vulkan_create_shader(wr_vulkan_job *job, wr_words words, VkShaderModule *shader) {
  VkShaderModuleCreateInfo settings = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = wr_words_as_bytes(words).size,
                                       .pCode = words.items};
  return WR_VULKAN_CALL(job, CreateShaderModule, &settings, NULL, shader);
}

static bool create_pipeline(wr_vulkan_job *job, pipeline_objects *objects, wr_words words) {
  if (!wr_vulkan_create_shader(job, words, &objects->shader)) return false;
  VkSpecializationInfo constants = specialize(job);
  VkPipelineShaderStageCreateInfo shader = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                            .stage = job->stage, .module = objects->shader,
                                            .pName = job->interface->entry_point,
                                            .pSpecializationInfo = &constants};
  if (job->stage != VK_SHADER_STAGE_COMPUTE_BIT)
    return wr_vulkan_create_drawing(job, &objects->drawing, shader, objects->layout,
                                    &objects->pipeline);
  VkComputePipelineCreateInfo settings = {
      VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .flags = job->input->n_base_workgroup ? VK_PIPELINE_CREATE_DISPATCH_BASE_BIT : 0,
      .stage = shader, .layout = objects->layout};
  return WR_VULKAN_CALL(job, CreateComputePipelines, VK_NULL_HANDLE, 1, &settings, NULL,
                        &objects->pipeline);
}

static void dispatch(const wr_driver *vk, const wr_input *input) {
  vk->CmdDispatchBase(vk->commands, wr_input_base_workgroup(input, 0),
                      wr_input_base_workgroup(input, 1), wr_input_base_workgroup(input, 2),
                      wr_input_workgroup_count(input, 0), wr_input_workgroup_count(input, 1),
                      wr_input_workgroup_count(input, 2));
}

static void record(wr_vulkan_job *job, const pipeline_objects *objects) {
  const wr_driver *vk = job->vk;
  wr_vulkan_upload_images(job);
  wr_vulkan_barrier(vk, NULL);
  bool is_compute = job->stage == VK_SHADER_STAGE_COMPUTE_BIT;
  VkPipelineBindPoint point =
      is_compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
  vk->CmdBindPipeline(vk->commands, point, objects->pipeline);
  if (objects->set_count)
    vk->CmdBindDescriptorSets(vk->commands, point, objects->layout, 0, objects->set_count,
                              objects->sets, 0, NULL);
  if (objects->push_constants.size)
    vk->CmdPushConstants(vk->commands, objects->layout, job->stage, 0,
                         (uint32_t)objects->push_constants.size, objects->push_constants.data);
  if (is_compute)
    dispatch(vk, job->input);
  else
    wr_vulkan_draw(job, &objects->drawing);
  wr_vulkan_barrier(vk, NULL);
  wr_vulkan_download_images(job);
  wr_vulkan_barrier(vk, NULL);
}

static bool submit(wr_vulkan_job *job, const pipeline_objects *objects) {
  const wr_driver *vk = job->vk;
  VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  if (!wr_vulkan_succeeded(job, vk->BeginCommandBuffer(vk->commands, &begin), "recording"))
    return false;
  record(job, objects);
  VkSubmitInfo work = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                       .pCommandBuffers = &vk->commands};
  return wr_vulkan_succeeded(job, vk->EndCommandBuffer(vk->commands), "recording") &&
         wr_vulkan_succeeded(job, vk->QueueSubmit(vk->queue, 1, &work, VK_NULL_HANDLE),
                             "vkQueueSubmit") &&
         wr_vulkan_succeeded(job, vk->QueueWaitIdle(vk->queue), "vkQueueWaitIdle");
}

static void destroy(const wr_driver *vk, const pipeline_objects *objects) {
  vk->DestroyPipeline(vk->device, objects->pipeline, NULL);
  vk->DestroyShaderModule(vk->device, objects->shader, NULL);
  wr_vulkan_destroy_drawing(vk, &objects->drawing);
  vk->DestroyPipelineLayout(vk->device, objects->layout, NULL);
  vk->DestroyDescriptorPool(vk->device, objects->pool, NULL);
  for (uint32_t set = 0; set < objects->set_count; set++)
    vk->DestroyDescriptorSetLayout(vk->device, objects->set_layouts[set], NULL);
}

static bool check_dispatch(wr_vulkan_job *job) {
  const VkPhysicalDeviceLimits *limits = &job->vk->properties.limits;
  if (!job->stage)
    return WR_VULKAN_REFUSE(job, "wringer cannot run a shader of the stage %s on the device",
                            wr_enumerant_name("ExecutionModel", job->interface->stage));
  if (job->stage != VK_SHADER_STAGE_COMPUTE_BIT) return true;
  uint32_t subgroup_size = job->vk->features.subgroups.subgroupSize;
  if (job->interface->sees_subgroup_size && subgroup_size != wr_input_subgroup_size(job->input))
    return WR_VULKAN_REFUSE(job, "the device's subgroups have %u invocations, and the input's %u",
                            subgroup_size, wr_input_subgroup_size(job->input));
  WR_FOREACH(port, &job->interface->ports) {
    if (port->kind != WR_RESOURCE(BUILT_IN) || port->is_automatic || !port->is_used) continue;
    if (*(uint32_t *)resized(job->arena, wr_input_find(job->input, port->kind, 0, port->binding, 0),
                             sizeof(uint32_t)))
      return WR_VULKAN_REFUSE(job, "the input sets %s, which is 0 on the device",
                              wr_enumerant_name("BuiltIn", port->binding));
  }
  uint64_t invocations = 1;
  for (size_t axis = 0; axis < 3; axis++) {
    uint32_t size = job->interface->workgroup_size[axis];
    invocations *= size;
    if (size > limits->maxComputeWorkGroupSize[axis] ||
        invocations > limits->maxComputeWorkGroupInvocations ||
        (uint64_t)wr_input_base_workgroup(job->input, axis) +
                wr_input_workgroup_count(job->input, axis) >
            limits->maxComputeWorkGroupCount[axis])
      return WR_VULKAN_REFUSE(job, "the workgroups are too large or too many for the device");
  }
  return true;
}

static bool is_opencl_debug_set(const wr_instruction *import) {
  const char *name = wr_instruction_string(import, 0);
  return wr_import_is_debug_info(name) && !wr_string_starts_with(name, "NonSemantic.");
}

// The validator allows these sets anywhere, but they are no part of Vulkan and drivers refuse them.
static void strip_opencl_debug_info(wr_module *module) {
  WR_FOREACH_INSTRUCTION(instruction, module) {
    if (instruction->opcode == SpvOpExtInst &&
        is_opencl_debug_set(wr_module_definition(module, wr_instruction_operand(instruction, 0))))
      wr_instruction_remove(instruction);
  }
  WR_FOREACH_INSTRUCTION(instruction, module) {
    if (instruction->opcode == SpvOpExtInstImport && is_opencl_debug_set(instruction))
      wr_instruction_remove(instruction);
  }
}

wr_device_status wr_driver_run(wr_arena *arena, wr_driver *driver, const wr_case *test_case,
                               wr_error *error) {
  wr_module *module = wr_module_parse(arena, wr_case_words(test_case), error);
  if (!module || !wr_vulkan_check_module(driver, module, error)) return WR_DEVICE_UNSUPPORTED;
  strip_opencl_debug_info(module);
  *driver->message.message = '\0';
  wr_input *input = test_case->n_inputs ? test_case->inputs[0] : wr_input_create(arena);
  if (!test_case->n_inputs) input->subgroup_size = driver->features.subgroups.subgroupSize;
  wr_program *program = wr_program_load(arena, module, test_case->entry_point);
  const wr_interface *interface =
      wr_program_interface(wr_program_specialize(arena, program, input));
  wr_vulkan_job job = {arena,
                       driver,
                       input,
                       interface,
                       WR_DEVICE_RAN,
                       error,
                       wr_vulkan_stage(driver, interface->stage),
                       !test_case->n_inputs};
  pipeline_objects objects = {0};
  if (check_dispatch(&job) && wr_vulkan_create_resources(&job) && check_descriptor_counts(&job) &&
      create_sets(&job, &objects) && create_layout(&job, &objects) &&
      create_pipeline(&job, &objects, wr_module_write(arena, module)) && !job.only_compiles &&
      submit(&job, &objects))
    wr_vulkan_read_resources(&job);
  destroy(driver, &objects);
  wr_vulkan_destroy_resources(&job);
  return job.status;
}
