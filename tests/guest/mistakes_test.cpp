// Built once for the CPU and once for CUDA.
#include "tests/guest/mistakes.hpp"

#include <ostream>

#include "tests/guest/own_bench.hpp"

namespace flopgate::test {
namespace {

struct Planted {
  const char* name;
  Mistake mistake;
  const char* hint;
};

std::ostream& operator<<(std::ostream& stream, const Planted& planted) {
  return stream << planted.name;
}

class UsualMistake : public testing::TestWithParam<Planted> {};

TEST_P(UsualMistake, IsNamedAndNotTimed) {
  if (!has_device()) GTEST_SKIP() << "no GPU";
  expect_caught(guest(GetParam().mistake), GetParam().hint);
}

INSTANTIATE_TEST_SUITE_P(
    Guest, UsualMistake,
    testing::Values(Planted{"ATransposed", Mistake::a_transposed, "Is A read transposed?"},
                    Planted{"BTransposed", Mistake::b_transposed, "Is B read transposed?"},
                    Planted{"CTransposed", Mistake::c_transposed, "Is C written transposed?"},
                    Planted{"RowEdge", Mistake::row_edge_unguarded, "is an edge unguarded?"},
                    Planted{"ColumnEdge", Mistake::column_edge_unguarded, "is an edge unguarded?"},
                    Planted{"KEdge", Mistake::k_edge_unguarded, "needs a guard on every edge"},
                    Planted{"KTail", Mistake::k_tail_dropped, "the last tile of k"},
                    Planted{"Alpha", Mistake::alpha_ignored, "Is alpha ignored?"},
                    Planted{"Beta", Mistake::beta_ignored, "Is beta ignored?"},
                    Planted{"ReadsC", Mistake::c_read_when_beta_is_0, "C although beta is 0"},
                    Planted{"Stride", Mistake::stride_ignored, "leading dimensions longer"},
                    Planted{"PastTheEnd", Mistake::write_past_the_end, "wrote past the end of C"},
                    Planted{"ResultKept", Mistake::result_kept, "once A held new values"},
                    Planted{"BKept", Mistake::b_kept, "once B held new values"},
                    Planted{"Tf32", Mistake::tf32, "the precision of TF32"}));

TEST(Guest, WithoutAMistakeIsTimed) {
  if (!has_device()) GTEST_SKIP() << "no GPU";
  expect_bench({guest(Mistake::none)}, {"--m=32", "--n=64", "--k=256", "--benchmark_filter=/mine/"},
               testing::ExitedWithCode(0),
               testing::AllOf(testing::HasSubstr("/mine/f32/ttt/m:32/n:64/k:256"),
                              testing::HasSubstr("FLOP/s")));
}

}  // namespace
}  // namespace flopgate::test
