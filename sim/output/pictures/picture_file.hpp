// A picture in the format that its file's name asks for.
#pragma once

#include <filesystem>
#include <string>

namespace weft::output {

/// Whether the extension is `.svg`, `.pdf` or `.png`, in any case.
bool names_a_picture(const std::filesystem::path& file);

/// The bytes for `file`: a PDF or a PNG if it is named so, and otherwise `svg` itself. Throws
/// Error.
std::string picture_bytes(const std::filesystem::path& file, std::string svg);

}  // namespace weft::output
