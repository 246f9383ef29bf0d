#include "base/input.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

namespace weft {
namespace {

[[noreturn]] void cannot_read(const std::filesystem::path& path, std::string_view reason) {
  fail(Code{"cannot-read"}, {}, "cannot read `{}`: {}", path.string(), reason);
}

}  // namespace

void check_size(std::string_view name, std::uintmax_t size, std::size_t limit) {
  if (size <= limit) return;
  const bool whole_mebibytes = limit % (1 << 20) == 0;
  fail(Code{"file-too-large"}, {}, "`{}` is larger than the limit of {} {}", name,
       whole_mebibytes ? limit >> 20 : limit, whole_mebibytes ? "MiB" : "bytes");
}

std::string read_file(const std::filesystem::path& path, std::size_t limit) {
  std::error_code problem;
  const auto status = std::filesystem::status(path, problem);
  if (problem) cannot_read(path, problem.message());
  if (is_directory(status)) cannot_read(path, "it is a folder");

  std::string bytes;
  if (const auto size = std::filesystem::file_size(path, problem); !problem) {
    check_size(path.string(), size, limit);
    bytes.reserve(size);
  }
  // A device is a terminal, which gives little, or has no end, like /dev/zero.
  if (is_character_file(status)) limit = std::min<std::size_t>(limit, 16 << 20);

  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (!file) cannot_read(path, std::generic_category().message(errno));
  std::array<char, 1 << 16> chunk;
  while (!std::feof(file.get())) {
    const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get());
    if (std::ferror(file.get())) cannot_read(path, std::generic_category().message(errno));
    check_size(path.string(), bytes.size() + count, limit);
    bytes.append(chunk.data(), count);
  }
  return bytes;
}

}  // namespace weft
