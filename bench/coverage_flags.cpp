// All that flags can make the optimiser do. This is never run: what the linker keeps of
// source/opt for it is what a flag can reach.
#include <cstdint>
#include <spirv-tools/optimizer.hpp>
#include <string>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.RegisterPassesFromFlags({std::string(data, data + size)});
  std::vector<uint32_t> module(data, data + size);
  return optimizer.Run(module.data(), module.size(), &module, spvtools::OptimizerOptions());
}
