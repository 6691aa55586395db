// Pipelines that run a vertex or fragment shader for its stores alone: nothing is drawn into.
#include "core/device/vulkan/context.h"

// A vertex shader that puts a point on the only pixel.
static const char POINT[] = "OpCapability Shader\n"
                            "OpMemoryModel Logical GLSL450\n"
                            "OpEntryPoint Vertex %main \"main\" %position %size\n"
                            "OpDecorate %position BuiltIn Position\n"
                            "OpDecorate %size BuiltIn PointSize\n"
                            "%void = OpTypeVoid\n"
                            "%signature = OpTypeFunction %void\n"
                            "%float = OpTypeFloat 32\n"
                            "%vector = OpTypeVector %float 4\n"
                            "%to_float = OpTypePointer Output %float\n"
                            "%to_vector = OpTypePointer Output %vector\n"
                            "%zero = OpConstant %float 0\n"
                            "%one = OpConstant %float 1\n"
                            "%middle = OpConstantComposite %vector %zero %zero %zero %one\n"
                            "%position = OpVariable %to_vector Output\n"
                            "%size = OpVariable %to_float Output\n"
                            "%main = OpFunction %void None %signature\n"
                            "%start = OpLabel\n"
                            "OpStore %position %middle\n"
                            "OpStore %size %one\n"
                            "OpReturn\n"
                            "OpFunctionEnd\n";

static bool create_target(wr_vulkan_job *job, wr_vulkan_drawing *drawing) {
  VkRenderPassCreateInfo pass = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, .subpassCount = 1,
                                 .pSubpasses = &(VkSubpassDescription){0}};
  if (!WR_VULKAN_CALL(job, CreateRenderPass, &pass, NULL, &drawing->pass)) return false;
  VkFramebufferCreateInfo frame = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                   .renderPass = drawing->pass, .width = 1, .height = 1,
                                   .layers = 1};
  return WR_VULKAN_CALL(job, CreateFramebuffer, &frame, NULL, &drawing->frame);
}

bool wr_vulkan_create_drawing(wr_vulkan_job *job, wr_vulkan_drawing *drawing,
                              VkPipelineShaderStageCreateInfo shader, VkPipelineLayout layout,
                              VkPipeline *pipeline) {
  bool is_fragment = job->stage == VK_SHADER_STAGE_FRAGMENT_BIT;
  VkPipelineShaderStageCreateInfo stages[] = {
      shader, {shader.sType, .stage = VK_SHADER_STAGE_VERTEX_BIT, .pName = "main"}};
  if (!create_target(job, drawing) ||
      (is_fragment &&
       !wr_vulkan_create_shader(job, wr_driver_assemble(job->arena, POINT), &drawing->point)))
    return false;
  stages[1].module = drawing->point;
  VkGraphicsPipelineCreateInfo settings = {
      VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, .stageCount = is_fragment ? 2 : 1,
      .pStages = stages,
      .pVertexInputState =
          &(VkPipelineVertexInputStateCreateInfo){
              VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
      // A vertex shader that draws points must write their size.
      .pInputAssemblyState =
          &(VkPipelineInputAssemblyStateCreateInfo){
              VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
              .topology = is_fragment ? VK_PRIMITIVE_TOPOLOGY_POINT_LIST
                                      : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
      .pViewportState =
          &(VkPipelineViewportStateCreateInfo){
              VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
              .pViewports = &(VkViewport){0, 0, 1, 1, 0, 1}, .scissorCount = 1,
              .pScissors = &(VkRect2D){.extent = {1, 1}}},
      .pRasterizationState =
          &(VkPipelineRasterizationStateCreateInfo){
              VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
              .rasterizerDiscardEnable = !is_fragment, .lineWidth = 1},
      .pMultisampleState =
          &(VkPipelineMultisampleStateCreateInfo){
              VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
              .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
      .layout = layout, .renderPass = drawing->pass};
  return WR_VULKAN_CALL(job, CreateGraphicsPipelines, VK_NULL_HANDLE, 1, &settings, NULL, pipeline);
}

void wr_vulkan_draw(const wr_vulkan_job *job, const wr_vulkan_drawing *drawing) {
  const wr_driver *vk = job->vk;
  VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                 .renderPass = drawing->pass, .framebuffer = drawing->frame,
                                 .renderArea.extent = {1, 1}};
  vk->CmdBeginRenderPass(vk->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  vk->CmdDraw(vk->commands, job->stage == VK_SHADER_STAGE_FRAGMENT_BIT ? 1 : 3, 1, 0, 0);
  vk->CmdEndRenderPass(vk->commands);
}

void wr_vulkan_destroy_drawing(const wr_driver *vk, const wr_vulkan_drawing *drawing) {
  vk->DestroyShaderModule(vk->device, drawing->point, NULL);
  vk->DestroyFramebuffer(vk->device, drawing->frame, NULL);
  vk->DestroyRenderPass(vk->device, drawing->pass, NULL);
}
