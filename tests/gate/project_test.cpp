#include "tests/gate/scripted.hpp"

namespace flopgate::testing {
namespace {

class Project : public Scripted {
 protected:
  void SetUp() override {
    write("cases", "a 1 items=100\nb 1 items=100\n");
    gate(0, "record --bench scripted-bench");
  }

  std::string check(int code, const std::string& settings, const std::string& cases) const {
    write("flopgate.json", settings);
    write("cases", cases);
    return gate(code, "check --bench scripted-bench");
  }
};

TEST_F(Project, LaterRulesOverrideEarlierOnes) {
  const std::string settings = R"({"threshold": "50%", // loose but for b
      "rules": [{"match": ".", "threshold": "20%"}, {"match": "^b/", "threshold": 0.02}]})";
  check(0, settings, "a 1.1\nb 1\n");
  check(1, settings, "a 1.3\nb 1\n");
  check(1, "\xEF\xBB\xBF" + settings + "\r\n", "a 1\nb 1.03\n");
  check(0, R"({"rules": [{"match": "^b/", "gate": false}]})", "a 1\nb 3\n");
}

TEST_F(Project, ACounterIsJudgedInItsDirection) {
  const std::string settings = R"({"metric": "items", "better": "higher"})";
  check(0, settings, "a 5 items=100\nb 1 items=200\n");
  check(1, settings, "a 1 items=80\nb 1 items=100\n");
  EXPECT_THAT(check(3, settings, "a 1\nb 1\n"), HasSubstr("does not report items"));
}

TEST_F(Project, AnAcceptedSlowdownShowsItsReasonAndHasALimit) {
  const std::string settings =
      R"({"accept": [{"name": "a/manual_time", "reason": "checks bounds now", "up_to": "30%"}]})";
  EXPECT_THAT(check(0, settings, "a 1.2\nb 1\n"), HasSubstr("checks bounds now"));
  EXPECT_THAT(check(1, settings, "a 1.5\nb 1\n"), HasSubstr("accepted only up to 30%"));
  check(1, settings, "a 1.2\nb 1.2\n");
  check(1, settings, "a 1 wrong\nb 1\n");
  EXPECT_THAT(check(0, settings, "a 1\nb 1\n"), HasSubstr("remove its acceptance"));
}

TEST_F(Project, MistakesAreNamed) {
  const std::pair<std::string, std::string> mistakes[] = {
      {R"({"treshold": "5%"})", "no setting \"treshold\""},
      {R"({"threshold": "5%", "threshold": "50%"})", "set twice"},
      {R"({"threshold": 5})", "5%"},
      {R"({"metric": "items"})", "needs \"better\""},
      {R"({"rules": [{"match": "("}]})", "not a regular expression"},
      {R"({"accept": [{"name": "a"}]})", "\"reason\" needs"},
      {R"({"rules": {}})", "must be a list"},
      {"{\n\"bench\": }", "line 2"},
      {std::string("\xFF\xFE{\0}\0", 6), "UTF-16"},
      {std::string(100000, '['), "nested"}};
  for (const auto& [text, message] : mistakes) {
    const std::string report = check(2, text, "a 1\n");
    EXPECT_THAT(report, HasSubstr("flopgate.json: "));
    EXPECT_THAT(report, HasSubstr(message));
  }
}

}  // namespace
}  // namespace flopgate::testing
