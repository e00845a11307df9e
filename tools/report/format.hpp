#pragma once

#include <map>
#include <string>

namespace flopgate::report {

enum class Format { text, markdown, json, csv, junit, html };

/// The values of `--format`.
inline const std::map<std::string, Format> kFormatNames = {
    {"text", Format::text}, {"markdown", Format::markdown}, {"json", Format::json},
    {"csv", Format::csv},   {"junit", Format::junit},       {"html", Format::html}};

/// Whether text written to standard output may be coloured: on a terminal, without NO_COLOR.
bool stdout_wants_colour();

enum class Ink { plain, bold, dim, red, green, yellow };

/// `text` in a terminal's colour codes, or unchanged when `colour` is off.
std::string paint(const std::string& text, Ink ink, bool colour);

}  // namespace flopgate::report
