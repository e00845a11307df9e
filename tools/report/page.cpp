#include "tools/report/page.hpp"

#include <fmt/core.h>

#include "tools/report/escape.hpp"

namespace flopgate::report {
namespace {

// The policy forbids every request, so the page is the same with and without a network.
constexpr const char* kPage = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{title} - flopgate</title>
<style>
{style}</style>
</head>
<body>
<noscript><h1>{title}</h1><p>This report needs JavaScript.</p></noscript>
<main></main>
<script id="data" type="application/json">{data}</script>
<script>
{library}
</script>
<script>
"use strict";
{scripts}</script>
</body>
</html>
)";

}  // namespace

std::string html_page(std::string_view title, std::string_view json,
                      const std::vector<std::string>& scripts) {
  // In JSON a '<' can only stand in a string, where it could otherwise end the script element.
  const std::string data = replaced(json, '<', "\\u003c");
  std::string code;
  for (const char* name : {"common.js", "charts.js", "grid.js"}) code += web_asset(name);
  for (const std::string& name : scripts) code += web_asset(name);
  return fmt::format(kPage, fmt::arg("title", xml_text(title)),
                     fmt::arg("style", web_asset("page.css")), fmt::arg("data", data),
                     fmt::arg("library", web_asset("chart.umd.min.js")), fmt::arg("scripts", code));
}

}  // namespace flopgate::report
