// Upstream's three optimiser fuzzers as one program, so that their coverage can be added up. Each
// is compiled with its entry point renamed. The variable RECIPE picks one.
#include <cstdint>
#include <cstdlib>
#include <cstring>

using Fuzzer = int(const uint8_t *, size_t);
extern "C" Fuzzer fuzz_performance, fuzz_size, fuzz_legalization;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const recipe = std::getenv("RECIPE");
  if (!recipe) std::abort();
  if (!std::strcmp(recipe, "performance")) fuzz_performance(data, size);
  if (!std::strcmp(recipe, "size")) fuzz_size(data, size);
  if (!std::strcmp(recipe, "legalization")) fuzz_legalization(data, size);
  return 0;
}
