// Arrays as files: NumPy's .npy, CSV and raw bytes. Everything here throws Error for bad input;
// `name` is the file's, for messages.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "arrays/elements.hpp"

namespace weft {

/// The largest array file that is read: room for a 16 x 16 block of f64 on every PE of a wafer.
inline constexpr std::size_t max_array_bytes = std::size_t{4} << 30;
inline constexpr std::size_t max_csv_bytes = std::size_t{1} << 30;
inline constexpr std::size_t max_array_dimensions = 32;

inline constexpr std::string_view npy_magic = "\x93NUMPY";

enum class ArrayFormat : std::uint8_t { npy, csv, raw };

/// By extension, in any case: .npy; .csv, .tsv and .txt; and raw for anything else.
ArrayFormat array_format(const std::filesystem::path& path);

/// Versions 1 to 3, either byte order, C or Fortran order. Booleans become u8, half floats f32,
/// and complex numbers with no imaginary part their real part.
Array parse_npy(std::string_view name, std::string_view bytes);
std::string format_npy(const Array& array);

/// A table of numbers as people save it. Always f64, of shape (rows, columns). Where lines or
/// columns that are not part of the table were passed over, a note says so in `notes`.
Array parse_csv(std::string_view name, std::string_view bytes,
                std::vector<Diagnostic>* notes = nullptr);
/// The last dimension makes a row, but a one-dimensional array makes a column. Every float but a
/// NaN reads back to the same bits.
std::string format_csv(const Array& array);

/// Little-endian elements of `type`, in one dimension. Array::bytes is the way back.
Array parse_raw(std::string_view name, std::string_view bytes, ElementType type);

/// Parses bytes as their file's extension says; but an .npy file is known by its first bytes under
/// any name. A raw file is taken as elements of `raw_type`; with none given, it is read as CSV.
Array parse_array(const std::filesystem::path& path, std::string_view bytes,
                  std::optional<ElementType> raw_type = {},
                  std::vector<Diagnostic>* notes = nullptr);
/// The same for a file or a pipe, up to the limit of its format.
Array read_array(const std::filesystem::path& path, std::optional<ElementType> raw_type = {},
                 std::vector<Diagnostic>* notes = nullptr);

std::string format_array(const Array& array, ArrayFormat format);
/// In the format that the extension names, whole or not at all.
void write_array(const std::filesystem::path& path, const Array& array);

/// A number as a user types it in place of a file ("1", "-2.5e3", "0x10", "nan"), as an array of
/// shape (); nothing if the text is not one.
std::optional<Array> parse_number_array(std::string_view text);

}  // namespace weft
