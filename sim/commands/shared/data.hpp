// Values as a user gives them: typed in place, or in a file, which may be a bundled one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "arrays/elements.hpp"
#include "commands/file_ledger.hpp"

namespace weft::commands {

using Data = std::variant<Array, std::filesystem::path>;

/// FILE|NUMBER, as on a command line.
Data parse_data(std::string_view text);

/// Loads data, and keeps what there is to say about it. Everything here throws Error.
struct DataReader {
  FileLedger& files;
  std::vector<Diagnostic> notes;

  /// A file that is neither .npy nor CSV is read as `raw_type`, if one is given.
  Array load(const Data& data, std::optional<ElementType> raw_type = {});
  /// Converted. Messages call it by its file, or else by its `role`.
  Array load_as(ElementType type, const Data& data, std::string_view role);
};

/// Its file, or else its `role`.
std::string name_of(const Data& data, std::string_view role);

/// Whether it is a file whose extension says nothing of its elements.
bool is_raw(const Data& data);

/// The type in which these values travel as a stream: f32 for floats, and otherwise i32 or u32.
ElementType word_type_of(const Array& values);

std::vector<std::uint32_t> stream_words(const Array& values, std::vector<Diagnostic>& notes);

// Where two arrays differ, in words for a message.

/// "[2][7] is 1, not 2 (…)", or nothing if the arrays agree. A shorter `expected` repeats, as one
/// PE's values do over all PEs. `tolerance` is a share of the largest finite magnitude in
/// `expected`.
std::optional<std::string> difference(const Array& actual, const Array& expected, double tolerance);

}  // namespace weft::commands
