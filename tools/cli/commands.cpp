#include "tools/cli/command.hpp"
#include "tools/results/file.hpp"

namespace flopgate::cli {

// Each is defined in the file of its name.
Command compare_command();
Command report_command();

std::vector<Command> commands() {
  std::vector<Command> all;
  all.push_back(compare_command());
  all.push_back(report_command());
  return all;
}

void write_output(const Shared& shared, std::string_view text) {
  results::write_file(shared.output.empty() ? "-" : shared.output, text);
}

}  // namespace flopgate::cli
