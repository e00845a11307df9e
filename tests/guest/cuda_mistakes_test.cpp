#include "tests/guest/mistakes.hpp"
#include "tests/guest/own_bench.hpp"

namespace flopgate::test {
namespace {

TEST(Guest, OnTheWrongStreamIsNamedAndNotTimed) {
  if (!has_device()) GTEST_SKIP() << "no GPU";
  expect_caught(guest(Mistake::wrong_stream), "stream");
}

}  // namespace
}  // namespace flopgate::test
