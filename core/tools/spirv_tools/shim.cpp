#include "core/tools/spirv_tools/shim.h"

#include <cstdlib>
#include <memory>
#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/linker.hpp>
#include <spirv-tools/optimizer.hpp>
#include <string>
#include <vector>

namespace {

class Call {
public:
  Call(wr_arena *arena, const wr_tool_request &request) : arena_(arena), request_(request) {
    spvParseTargetEnv(request.target_env, &environment_);
  }

  wr_tool_result run(bool (Call::*job)()) {
    bool succeeded = (this->*job)();
    wr_bytes bytes = {reinterpret_cast<const uint8_t *>(module_.data()),
                      module_.size() * sizeof(uint32_t)};
    return {succeeded ? WR_ENDING(SUCCEEDED) : WR_ENDING(DECLINED),
            wr_words_from_bytes(arena_, bytes), wr_arena_string(arena_, text_.c_str()),
            wr_arena_string(arena_, log_.c_str())};
  }

  bool has(const char *option) const { return wr_strings_contain(request_.options, option); }

  uint32_t id_bound_limit() const {
    const std::string flag = "--max-id-bound=";
    WR_FOREACH(option, &request_.options) {
      if (!flag.compare(0, flag.size(), *option, 0, flag.size()))
        return static_cast<uint32_t>(std::strtoul(*option + flag.size(), nullptr, 10));
    }
    return 0x3fffff;
  }

  spvtools::MessageConsumer logger() {
    return [this](spv_message_level_t level, const char *, const spv_position_t &position,
                  const char *message) {
      if (level > SPV_MSG_ERROR) return;
      if (request_.source.data)
        log_ +=
            std::to_string(position.line + 1) + ":" + std::to_string(position.column + 1) + ": ";
      log_ += std::string(message) + "\n";
    };
  }

  bool assemble() {
    spvtools::SpirvTools tools(environment_);
    tools.SetMessageConsumer(logger());
    uint32_t options = has("--preserve-numeric-ids")
                           ? SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS
                           : SPV_TEXT_TO_BINARY_OPTION_NONE;
    const char *text =
        request_.source.size ? reinterpret_cast<const char *>(request_.source.data) : "";
    return tools.Assemble(text, request_.source.size, &module_, options);
  }

  bool disassemble() {
    // By number, because older headers lack them; older libraries ignore the bits.
    constexpr uint32_t nested_indent = 1U << 8, reorder_blocks = 1U << 9;
    uint32_t options = (has("--no-indent") ? 0 : SPV_BINARY_TO_TEXT_OPTION_INDENT) |
                       (has("--raw-id") ? 0 : SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES) |
                       (has("--no-header") ? SPV_BINARY_TO_TEXT_OPTION_NO_HEADER : 0) |
                       (has("--offsets") ? SPV_BINARY_TO_TEXT_OPTION_SHOW_BYTE_OFFSET : 0) |
                       (has("--comment") ? SPV_BINARY_TO_TEXT_OPTION_COMMENT : 0);
    options |= (has("--nested-indent") ? nested_indent : 0) |
               (has("--reorder-blocks") ? reorder_blocks : 0);
    spvtools::SpirvTools tools(environment_);
    tools.SetMessageConsumer(logger());
    return tools.Disassemble(request_.module.items, request_.module.count, &text_, options);
  }

  bool parse() {
    spvtools::Context context(environment_);
    context.SetMessageConsumer(logger());
    return spvBinaryParse(context.CContext(), nullptr, request_.module.items, request_.module.count,
                          nullptr, nullptr, nullptr) == SPV_SUCCESS;
  }

  bool validate() {
    spvtools::ValidatorOptions options;
    options.SetBeforeHlslLegalization(has("--before-hlsl-legalization"));
    if (has("--relax-logical-pointer")) options.SetRelaxLogicalPointer(true);
    options.SetRelaxStructStore(has("--relax-struct-store"));
    options.SetRelaxBlockLayout(has("--relax-block-layout"));
    options.SetScalarBlockLayout(has("--scalar-block-layout"));
    options.SetWorkgroupScalarBlockLayout(has("--workgroup-scalar-block-layout"));
    options.SetSkipBlockLayout(has("--skip-block-layout"));
    options.SetUniformBufferStandardLayout(has("--uniform-buffer-standard-layout"));
    options.SetAllowLocalSizeId(has("--allow-localsizeid"));
    options.SetUniversalLimit(spv_validator_limit_max_id_bound, id_bound_limit());
    // Naming every id for a message costs as much as validating, so do it only on failure.
    options.SetFriendlyNames(false);
    spvtools::SpirvTools tools(environment_);
    if (tools.Validate(request_.module.items, request_.module.count, options)) return true;
    options.SetFriendlyNames(true);
    tools.SetMessageConsumer(logger());
    return tools.Validate(request_.module.items, request_.module.count, options);
  }

  bool register_passes(spvtools::Optimizer &optimizer) {
    optimizer.SetMessageConsumer(logger());
    // This flag sets a static, which would leak into the next case without a reset to its default.
    std::vector<std::string> flags = {"--loop-peeling-threshold=1000"};
    WR_FOREACH(flag, &request_.passes) flags.emplace_back(*flag);
    return optimizer.RegisterPassesFromFlags(flags);
  }

  bool list_passes() {
    spvtools::Optimizer optimizer(environment_);
    if (!register_passes(optimizer)) return false;
    for (const char *name : optimizer.GetPassNames()) text_ += std::string(name) + "\n";
    return true;
  }

  bool optimize() {
    spvtools::Optimizer optimizer(environment_);
    if (!register_passes(optimizer)) return false;
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    options.set_preserve_bindings(has("--preserve-bindings"));
    options.set_preserve_spec_constants(has("--preserve-spec-constants"));
    options.set_max_id_bound(id_bound_limit());
    return optimizer.Run(request_.module.items, request_.module.count, &module_, options);
  }

  bool link() {
    std::vector<std::vector<uint32_t>> modules;
    modules.emplace_back(request_.module.items, request_.module.items + request_.module.count);
    for (size_t i = 0; i < request_.artifact->n_attachments; i++) {
      const ProtobufCBinaryData &part = request_.artifact->attachments[i]->data;
      wr_words words = wr_words_from_bytes(arena_, {part.data, part.len});
      modules.emplace_back(words.items, words.items + words.count);
    }
    spvtools::LinkerOptions options;
    options.SetCreateLibrary(has("--create-library"));
    options.SetVerifyIds(has("--verify-ids"));
    options.SetAllowPartialLinkage(has("--allow-partial-linkage"));
    spvtools::Context context(environment_);
    context.SetMessageConsumer(logger());
    return spvtools::Link(context, modules, &module_, options) == SPV_SUCCESS;
  }

private:
  wr_arena *arena_;
  const wr_tool_request &request_;
  spv_target_env environment_ = SPV_ENV_UNIVERSAL_1_6;
  std::vector<uint32_t> module_;
  std::string text_, log_;
};

} // namespace

#define SHIM(job) \
  wr_tool_result wr_shim_##job(wr_arena *arena, const wr_tool_request *request) { \
    return Call(arena, *request).run(&Call::job); \
  }
SHIM(assemble)
SHIM(disassemble)
SHIM(parse)
SHIM(validate)
SHIM(optimize)
SHIM(list_passes)
SHIM(link)

const char *wr_shim_spirv_tools_version() { return spvSoftwareVersionString(); }
