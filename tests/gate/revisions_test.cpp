#include "tests/gate/scripted.hpp"

namespace flopgate::testing {
namespace {

class Revisions : public Scripted {
 protected:
  void SetUp() override {
    write(".gitignore", ".cache\n*.log\n");
    write("flopgate.json", R"({"build": "sh build.sh", "bench": "bench"})");
    write("build.sh", "! grep broken cases && ln -s \"$(command -v scripted-bench)\" bench\n");
    expect(0,
           "git init -q -b main && git config user.name Test && git config user.email "
           "test@example.org");
    commit("first", "a 1\nb 1\n");
  }

  void commit(const std::string& tag, const std::string& cases) const {
    write("cases", cases);
    write("name", tag);
    expect(0, "git add -A && git commit -qm " + tag + " && git tag " + tag);
  }
  [[nodiscard]] std::string id(const std::string& tag) const {
    return expect(0, "git rev-parse " + tag).substr(0, 40);
  }
  [[nodiscard]] std::string fingerprint() const {
    return expect(0, "find . -path ./.cache -prune -o -type f -exec cksum {} + | sort");
  }
};

TEST_F(Revisions, TheWorkingTreeIsMeasuredAndLeftAlone) {
  write("cases", "a 1\nb 1.1\n");
  expect(0, "git add cases");
  write("cases", "a 1\nb 2\n");
  write("untracked", "");
  write("build.sh", "test -e untracked && " + read("build.sh"));
  const std::string before = fingerprint();
  EXPECT_THAT(gate(1, "ab HEAD"), HasSubstr("+100% b/manual_time"));
  expect(1,
         "GIT_DIR=$PWD/.git GIT_INDEX_FILE=$PWD/.git/index XDG_CACHE_HOME=$PWD/.cache/hook "
         "flopgate ab HEAD");
  EXPECT_EQ(fingerprint(), before);
}

TEST_F(Revisions, BuildsAreCached) {
  commit("second", "a 1\nb 1\n");
  const std::string command =
      "ab first second --build 'echo >> " + (path / "builds.log").string() + "; sh build.sh'";
  gate(0, command);
  gate(0, command);
  EXPECT_EQ(processes("builds"), 2);
}

TEST_F(Revisions, FurtherEditsAreBuiltWhereTheLastOnesWere) {
  const std::string log = (path / "folders.log").string();
  for (const char* edit : {"one", "two", "three"}) {
    write("name", edit);
    gate(0, "ab HEAD --build 'pwd >> " + log + "; sh build.sh'");
  }
  EXPECT_EQ(expect(0, "sort folders.log | uniq -c | awk '{ print $1 }' | sort"), "1\n3\n");
}

TEST_F(Revisions, ABrokenBuildShowsItsLog) {
  commit("second", "broken 1\n");
  const std::string report = gate(2, "ab first second");
  EXPECT_THAT(report, HasSubstr("second does not build"));
  EXPECT_THAT(report, HasSubstr("broken 1"));
  EXPECT_THAT(gate(2, "ab first first --build true"), HasSubstr("did not make bench"));
}

TEST_F(Revisions, TwoRunsAtOnceKeepToTheirOwnTrees) {
  commit("same", "a 1\nb 1\n");
  commit("slow", "a 2\nb 1\n");
  expect(0,
         "export XDG_CACHE_HOME=$PWD/.cache; flopgate ab first slow & slow=$!; "
         "flopgate ab first same || exit 9; wait $slow; test $? = 1");
}

TEST_F(Revisions, BisectStepsOverCommitsThatDoNotBuild) {
  commit("c1", "a 1\nb 1\n");
  commit("c2", "a 1\nb 1.2\n");
  for (const char* tag : {"c3", "c4", "c5"}) commit(tag, "broken 1\n");
  commit("c6", "a 1\nb 1.2\n");
  commit("c7", "a 1\nb 1.2\n");
  const std::string report = gate(1, "bisect first c7");
  EXPECT_THAT(report, HasSubstr("is stepped over"));
  EXPECT_THAT(report, HasSubstr("The first slow commit is " + id("c2") + " c2 "));
  EXPECT_THAT(report, HasSubstr("ab first " + id("c2")));
  EXPECT_THAT(gate(0, "bisect first c1"), HasSubstr("nothing to bisect"));
  EXPECT_THAT(gate(2, "bisect c7 first"), HasSubstr("must be an ancestor"));
}

TEST_F(Revisions, BisectAdmitsWhatABrokenCommitHides) {
  commit("c1", "broken 1\n");
  commit("c2", "a 1\nb 2\n");
  EXPECT_THAT(gate(1, "bisect first c2"), HasSubstr("It may be " + id("c1")));
}

TEST_F(Revisions, BisectLooksInsideAMerge) {
  expect(0, "git checkout -qb side");
  commit("s1", "a 1\nb 1\n");
  commit("s2", "a 1\nb 2\n");
  commit("s3", "a 1\nb 2\n");
  expect(
      0,
      "git checkout -q main && git commit -qm other --allow-empty && git merge -q side -m merge");
  EXPECT_THAT(gate(1, "bisect first main"), HasSubstr("commit is " + id("s2")));
}

TEST_F(Revisions, ALoosenedGateShows) {
  gate(0, "record --bench scripted-bench");
  commit("recorded", "a 1\nb 1\n");
  const std::string check = "check --bench scripted-bench --since recorded";
  EXPECT_THAT(gate(0, check + " --threshold 9%"), Not(HasSubstr("flopgate.json")));

  write("cases", "a 1.5\n");
  gate(0, "record --bench scripted-bench");
  write("flopgate.json", R"({"build": "sh build.sh", "bench": "bench", "threshold": "60%",
      "accept": [{"name": "c", "reason": "trust me"}]})");
  write(".github/workflows/gate.yml", "");
  for (const std::string& command : {check, std::string("ab recorded")}) {
    const std::string report = gate(0, command);
    for (const char* line : {"added threshold 60%", "removed threshold 5%", "trust me", "gate.yml",
                             "a/manual_time +50.0%", "b/manual_time is gone"}) {
      EXPECT_THAT(report, HasSubstr(line));
    }
  }
}

}  // namespace
}  // namespace flopgate::testing
