#pragma once
// A folder for one test, and the built programs to run in it.

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "tools/results/file.hpp"
#include "tools/run/process.hpp"

namespace flopgate::testing {

/// A fresh folder that goes with this object.
class Scratch {
 public:
  Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "flopgate-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    path = name;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  /// Makes the folders that `name` needs.
  std::filesystem::path write(const std::string& name, const std::string& text) const {
    results::write_file(path / name, text);
    return path / name;
  }
  [[nodiscard]] std::string read(const std::string& name) const {
    return results::read_file(path / name);
  }

  /// Runs a shell command here, with the built programs on PATH.
  run::Exit shell(const std::string& command, std::vector<std::string> environment = {}) const {
    // The tests may themselves run on GitHub, whose job they must not write to.
    environment.emplace_back("GITHUB_STEP_SUMMARY");
    environment.push_back(std::string("PATH=" FLOPGATE_BIN_DIR ":") + std::getenv("PATH"));
    return run::execute({{"sh", "-c", command}, path, std::move(environment)});
  }
  /// The same, expecting an exit code. Gives standard output, then standard error.
  std::string expect(int code, const std::string& command) const {
    const run::Exit exit = shell(command);
    EXPECT_TRUE(exit.code == code && exit.signal == 0)
        << command << " ended with " << exit.code << ", not " << code << '\n'
        << exit.out << exit.describe(20);
    return exit.out + exit.log;
  }
  [[nodiscard]] bool has_program(const std::string& name) const {
    return shell("command -v " + name).ok();
  }

  std::filesystem::path path;
};

}  // namespace flopgate::testing
