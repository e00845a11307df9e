#include "tools/report/render.hpp"

#include <stdexcept>

#include "tools/report/verdict_formats.hpp"

namespace flopgate::report {

std::string render(const judge::Verdict& verdict, Format format, bool colour) {
  switch (format) {
    case Format::text:
      return verdict_text(verdict, colour);
    case Format::json:
      return verdict_json(verdict);
    default:
      throw std::invalid_argument("a verdict renders as text or json");
  }
}

}  // namespace flopgate::report
