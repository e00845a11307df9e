#include "bench/shapes.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>

#include "bench/options.hpp"

namespace flopgate::bench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Shape> read(const std::string& text) {
  const std::string path = testing::TempDir() + "/shapes" + std::to_string(getpid());
  std::ofstream(path, std::ios::binary) << text;
  const std::unique_ptr<const char, int (*)(const char*)> remover(path.c_str(), std::remove);
  return read_shapes(path);
}

TEST(ShapesFile, IsReadAsPeopleSaveIt) {
  for (const char* text :
       {"1 2 3\n40 50 60\n", "1,2,3\r\n40,50,60",
        "sep=,\nMy layers,,\nm,n,k\n1.0,2,3\n4e+01,50,60\n", "1x2x3\r40 x 50 x 60\r",
        "1\t2\t3\n\n40\t50\t60\n", "\xEF\xBB\xBFM;N;K\n1;2;3\n;;\n40;50;60;\n",
        "# mine\n  1   2 3 # first\n40 50 60\n",
        "layer,k,m,n\n\"qkv, fused\",3,1,2\nmax,\"60\",40,50\n"}) {
    EXPECT_THAT(read(text), ElementsAre(Shape{1, 2, 3}, Shape{40, 50, 60})) << text;
  }
}

TEST(ShapesFile, NamesWhatIsWrong) {
  const auto fails_with = [](const std::string& text, const char* message) {
    EXPECT_THAT([&] { read(text); }, testing::ThrowsMessage<UsageError>(HasSubstr(message)));
  };
  fails_with("1 2 3\n4 5\n", ":2: expected m, n and k");
  fails_with("1,024;8;8\n", "\"1,024\" is not a size");
  fails_with("1,024,8,8\n", "expected m, n and k");
  fails_with("m,n,k\n1,024,8,8\n", "expected m, n and k");
  fails_with("#N/A,8,8\n1,2,3\n", "is not a size");
  fails_with("4.000;8;8\n", "is not a size");
  fails_with("8 -8 8\n", "\"-8\" is not a size");
  fails_with("8 8 99999999999\n", "is not a size");
  fails_with("# nothing\n", "holds no shapes");
  fails_with(std::string("\xFF\xFE\x31\0", 4), "UTF-16");
  fails_with(std::string(2 << 20, '\n'), "over the limit");
}

TEST(Schmoo, SizesAreRoundedAndInRange) {
  for (const Shape& shape : schmoo(2000, 1)) {
    for (const std::int64_t side : {shape.m, shape.n}) {
      EXPECT_TRUE(side >= 32 && side <= 16384 && side % (side < 128 ? 32 : 128) == 0) << side;
    }
    EXPECT_TRUE(shape.k >= 32 && shape.k <= 16384 && shape.k % 16 == 0) << shape.k;
  }
}

TEST(Schmoo, IsTheSameEverywhere) {
  EXPECT_THAT(schmoo(2, 2027), ElementsAre(Shape{2304, 256, 128}, Shape{2048, 128, 64}));
}

}  // namespace
}  // namespace flopgate::bench
