#include "tests/guest/mistakes.hpp"
#include "tests/guest/own_bench.hpp"

namespace flopgate::test {
namespace {

TEST(Guest, OnTheWrongStreamIsNamedAndNotTimed) {
  if (!has_device()) GTEST_SKIP() << "no GPU";
  expect_caught(guest(Mistake::wrong_stream), "nothing on the stream that it was given");
}

}  // namespace
}  // namespace flopgate::test
