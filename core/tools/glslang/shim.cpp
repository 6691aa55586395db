#include "core/tools/glslang/shim.h"

#include <algorithm>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <malloc.h>
#include <string>
#include <vector>

namespace {

bool is_hlsl(const wr_tool_request &request) {
  return request.artifact->language == WR_LANGUAGE(HLSL);
}

bool find_stage(const std::string &name, EShLanguage *stage) {
  static const struct {
    const char *name;
    EShLanguage stage;
  } stages[] = {
      {"comp", EShLangCompute},   {"vert", EShLangVertex},      {"frag", EShLangFragment},
      {"geom", EShLangGeometry},  {"tesc", EShLangTessControl}, {"tese", EShLangTessEvaluation},
      {"mesh", EShLangMesh},      {"task", EShLangTask},        {"rgen", EShLangRayGen},
      {"rint", EShLangIntersect}, {"rahit", EShLangAnyHit},     {"rchit", EShLangClosestHit},
      {"rmiss", EShLangMiss},     {"rcall", EShLangCallable},
  };
  for (const auto &each : stages) {
    *stage = each.stage;
    if (name == each.name) return true;
  }
  return false;
}

void set_environment(glslang::TShader &shader, const wr_tool_request &request, EShLanguage stage) {
  static const struct {
    const char *name;
    glslang::EShTargetClientVersion client;
    glslang::EShTargetLanguageVersion spirv;
  } environments[] = {
      {"vulkan1.0", glslang::EShTargetVulkan_1_0, glslang::EShTargetSpv_1_0},
      {"vulkan1.1", glslang::EShTargetVulkan_1_1, glslang::EShTargetSpv_1_3},
      {"vulkan1.1spv1.4", glslang::EShTargetVulkan_1_1, glslang::EShTargetSpv_1_4},
      {"vulkan1.2", glslang::EShTargetVulkan_1_2, glslang::EShTargetSpv_1_5},
      {"vulkan1.3", glslang::EShTargetVulkan_1_3, glslang::EShTargetSpv_1_6},
  };
  shader.setEnvInput(is_hlsl(request) ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, stage,
                     glslang::EShClientVulkan, 100);
  const std::string name = wr_target_env_for_glslang(request.target_env);
  for (const auto &each : environments) {
    if (name != each.name) continue;
    shader.setEnvClient(glslang::EShClientVulkan, each.client);
    shader.setEnvTarget(glslang::EShTargetSpv, each.spirv);
  }
}

// Serves the request's own files, so that a case never depends on the disk.
class Includer : public glslang::TShader::Includer {
public:
  explicit Includer(const wr_tool_request &request) : request_(request) {}

  IncludeResult *includeLocal(const char *name, const char *, size_t depth) override {
    constexpr size_t deepest = 64;
    for (size_t i = 0; i < request_.artifact->n_attachments && depth < deepest; i++) {
      const wr_attachment &file = *request_.artifact->attachments[i];
      if (std::string(file.name) == name)
        return new IncludeResult(name, reinterpret_cast<const char *>(file.data.data),
                                 file.data.len, nullptr);
    }
    return nullptr;
  }

  void releaseInclude(IncludeResult *result) override { delete result; }

private:
  const wr_tool_request &request_;
};

bool compile(const wr_tool_request &request, std::vector<uint32_t> &module, std::string &log) {
  EShLanguage stage = EShLangCompute;
  if (!find_stage(wr_request_stage(&request), &stage)) {
    log = std::string("unknown stage '") + wr_request_stage(&request) + "'";
    return false;
  }
  const char *source =
      request.source.size ? reinterpret_cast<const char *>(request.source.data) : "";
  const int length = static_cast<int>(request.source.size);
  glslang::TShader shader(stage);
  shader.setStringsWithLengths(&source, &length, 1);
  shader.setEntryPoint(wr_request_entry_point(&request));
  set_environment(shader, request, stage);
  shader.setAutoMapBindings(!is_hlsl(request) ||
                            wr_strings_contain(request.options, "--auto-map-bindings"));
  shader.setAutoMapLocations(wr_strings_contain(request.options, "--auto-map-locations"));
  if (wr_strings_contain(request.options, "-R")) shader.setEnvInputVulkanRulesRelaxed();

  int rules = EShMsgSpvRules | EShMsgVulkanRules;
  if (is_hlsl(request)) rules |= EShMsgReadHlsl | EShMsgHlslLegalization;
  if (wr_strings_contain(request.options, "--hlsl-enable-16bit-types"))
    rules |= EShMsgHlslEnable16BitTypes;
  const auto messages = static_cast<EShMessages>(rules);
  Includer includer(request);
  glslang::TProgram program;
  program.addShader(&shader);
  bool compiled = shader.parse(GetDefaultResources(), 100, false, messages, includer) &&
                  program.link(messages) && program.mapIO();
  log = std::string(shader.getInfoLog()) + program.getInfoLog();
  if (!compiled) return false;

  glslang::SpvOptions options;
  options.disableOptimizer = true;
  options.generateDebugInfo = wr_strings_contain(request.options, "-g");
  spv::SpvBuildLogger logger;
  glslang::GlslangToSpv(*program.getIntermediate(stage), module, &logger, &options);
  log += logger.getAllMessages();
  return true;
}

} // namespace

wr_tool_result wr_shim_compile(wr_arena *arena, const wr_tool_request *request) {
  // Never finalised: the built-in symbol tables cost more to build than most shaders to compile.
  static const bool initialized = glslang::InitializeProcess();
  std::vector<uint32_t> module;
  std::string log;
  // glslang can fold constants from memory that it never set. While the allocator hands out zeros,
  // the module does not depend on what the process did before.
  constexpr int complement_of_zero = 0xff;
  mallopt(M_PERTURB, complement_of_zero);
  bool compiled = initialized && compile(*request, module, log);
  mallopt(M_PERTURB, 0);
  wr_bytes bytes = {reinterpret_cast<const uint8_t *>(module.data()),
                    module.size() * sizeof(uint32_t)};
  return {compiled ? WR_ENDING(SUCCEEDED) : WR_ENDING(DECLINED), wr_words_from_bytes(arena, bytes),
          "", wr_arena_string(arena, log.c_str())};
}

const char *wr_shim_glslang_version(wr_arena *arena) {
  glslang::Version version = glslang::GetVersion();
  return wr_arena_format(arena, "%d.%d.%d", version.major, version.minor, version.patch);
}
