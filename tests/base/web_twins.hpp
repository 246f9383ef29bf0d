// The site's versions of two parts of base, compiled natively.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <vector>

/// What the parser gives after each byte, and at the end.
using FedFields = std::vector<std::optional<std::string>>;

template <class Parser>
FedFields fields_by(const std::string& text, char separator) {
  Parser parser(separator);
  FedFields fields;
  for (const char& byte : text) fields.emplace_back(parser.feed({&byte, 1}));
  fields.emplace_back(parser.finish());
  return fields;
}

FedFields fields_on_the_web(const std::string& text, char separator);
std::from_chars_result read_number_on_the_web(const std::string& text, double& value);
