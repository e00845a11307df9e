#include "tools/cli/command.hpp"
#include "tools/results/file.hpp"

namespace flopgate::cli {

// Each is defined in the file of its name.
Command record_command();
Command check_command();
Command compare_command();
Command ab_command();
Command bisect_command();
Command calibrate_command();
Command report_command();
Command history_command();
Command doctor_command();

std::vector<Command> commands() {
  std::vector<Command> all;
  all.push_back(record_command());
  all.push_back(check_command());
  all.push_back(compare_command());
  all.push_back(ab_command());
  all.push_back(bisect_command());
  all.push_back(report_command());
  all.push_back(history_command());
  all.push_back(calibrate_command());
  all.push_back(doctor_command());
  return all;
}

void write_output(const Shared& shared, std::string_view text) {
  results::write_file(shared.output.empty() ? "-" : shared.output, text);
}

}  // namespace flopgate::cli
