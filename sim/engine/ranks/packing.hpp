// Values as the bytes that ranks send one another. Include it from .cpp files only, with cereal's
// headers for the containers that a value holds.
#pragma once

#include <cereal/archives/binary.hpp>
#include <sstream>
#include <string>

namespace weft::engine {

template <class Value>
std::string pack(const Value& value) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(value);
  return std::move(bytes).str();
}

template <class Value>
Value unpack(const std::string& bytes) {
  std::istringstream stream(bytes);
  Value value;
  cereal::BinaryInputArchive{stream}(value);
  return value;
}

}  // namespace weft::engine
