// libFuzzer's entry to the reader: any input is refused with an InputError, or gives a run that can
// be written and read back. docs/compare.md has the command.

#include <cstdint>
#include <cstdlib>

#include "tools/results/error.hpp"
#include "tools/results/read.hpp"
#include "tools/results/write.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace flopgate::results;
  Run run;
  try {
    run = parse_run({data, data + size}, "input");
  } catch (const InputError&) {
    return 0;
  }
  if (parse_run(format_run(run), "output").cases.size() != run.cases.size()) std::abort();
  return 0;
}
