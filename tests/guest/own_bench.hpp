#pragma once
// Runs a user's bench in a child process, as Google Benchmark can run only once in each.

#include <gmock/gmock.h>
#include <unistd.h>

#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "flopgate/bench.hpp"

namespace flopgate::test {

[[noreturn]] inline void exit_with_bench(const std::vector<GemmKernel>& guests,
                                         std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {"my-bench", "--benchmark_format=json", "--benchmark_min_time=0.001"});
  std::vector<char*> pointers;
  pointers.reserve(arguments.size());
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::exit(bench_main(static_cast<int>(pointers.size()), pointers.data(), guests));
}

/// `output` is matched against all that the bench prints.
inline void expect_bench(const std::vector<GemmKernel>& guests,
                         const std::vector<std::string>& arguments,
                         const std::function<bool(int)>& ending,
                         const testing::Matcher<const std::string&>& output) {
  // CUDA does not survive a bare fork.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_with_bench(guests, arguments), ending, output);
}

/// A wrong kernel fails the run, the message holds `hint`, and no speed is reported.
inline void expect_caught(const GemmKernel& kernel, const std::string& hint) {
  using testing::HasSubstr;
  // A round shape with alpha = 1 and beta = 0, on which most of the mistakes do no harm.
  expect_bench({kernel}, {"--m=32", "--n=64", "--k=256", "--benchmark_filter=/mine/"},
               testing::ExitedWithCode(1),
               testing::AllOf(HasSubstr(hint), HasSubstr("\"error_occurred\": true"),
                              testing::Not(HasSubstr("FLOP/s"))));
}

}  // namespace flopgate::test
