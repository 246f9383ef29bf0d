#include "commands/file_ledger.hpp"

#include <algorithm>
#include <fstream>

#include "base/safe_file.hpp"
#include "base/text/strings.hpp"
#include "output/pictures/picture_file.hpp"
#include "sources/sources.hpp"

namespace weft::commands {
namespace {

namespace fs = std::filesystem;

/// Throws if the extension promises a format that the file would not have.
void check_extension(const fs::path& file, FileUse use) {
  constexpr std::string_view never_written =
      " .png .jpg .jpeg .gif .bmp .tif .tiff .webp .avif .heic .ico .ppm .pgm .pbm .exr .svgz .emf"
      " .pdf .eps .ps .mp4 .webm .avi .mov .xls .xlsx .xlsm .xlsb .ods .doc .docx .odt .pptx"
      " .npz .h5 .hdf .hdf5 .nc .mat .fits .vtk .vti .vtu .parquet .feather .arrow .pkl .pickle"
      " .pt .pth .safetensors .rds .rdata .sqlite .zip .gz .tgz .tar .bz2 .xz .zst .7z ";
  constexpr std::string_view never_data = " .json .jsonl .html .htm .xml .yaml .yml .mtx ";
  const std::string extension = lower_case(file.extension().string());
  if (use == FileUse::picture && output::names_a_picture(file)) return;
  const auto among = [&](std::string_view list) {
    return list.find(' ' + extension + ' ') != std::string_view::npos;
  };
  if (!among(never_written) && !(use == FileUse::data_output && among(never_data)) &&
      extension != ".svg") {
    return;
  }
  throw Error(
      error(Code{"bad-option"}, {}, "`{}` would not hold the format that `{}` stands for",
            file.string(), extension)
          .with_note(
              use == FileUse::picture ? "Weft draws a picture as `.svg`, `.pdf` or `.png`"
              : use == FileUse::data_output
                  ? "Weft saves an array as `.npy`, as `.csv`, or as raw values in `.bin`"
                  : "a report or a trace is `.json`, a page `.html`, and a sweep's rows `.csv`"));
}

bool clash(FileUse a, FileUse b) {
  const auto is_data = [](FileUse use) {
    return use == FileUse::data_input || use == FileUse::data_output;
  };
  return is_written(a) == is_written(b) ? is_written(a) : !(is_data(a) && is_data(b));
}

}  // namespace

void Fingerprint::add(std::string_view bytes) {
  constexpr std::uint64_t prime = 0x100000001b3;
  for (const char byte : bytes) value = (value ^ static_cast<unsigned char>(byte)) * prime;
  value = (value ^ bytes.size()) * prime;
}

void Fingerprint::add_file(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  for (std::string line; std::getline(stream, line);) add(line);
}

void FileLedger::enter(const fs::path& file, FileUse use, std::string named_for) {
  if (whole_ != nullptr) return whole_->enter(file, use, std::move(named_for));
  std::error_code problem;
  const bool is_ordinary = is_ordinary_file(file);
  if (is_written(use)) {
    if (is_ordinary && has_source_extension(file)) {
      fail(file_clash, {}, "`{}` is named for an output, but Weft replaces no source",
           file.string());
    }
    check_writable(file);
  }
  // Nothing is lost in a device or a pipe, nor in an input that is no file.
  if (!is_ordinary && (!is_written(use) || fs::exists(file, problem))) return;

  const std::scoped_lock lock(mutex_);
  std::map<FileUse, std::string>& uses = entries_[real_path(file)];
  const auto other =
      std::ranges::find_if(uses, [&](const auto& it) { return clash(it.first, use); });
  const bool clashes = other != uses.end();
  if (!clashes && is_written(use)) check_extension(file, use);
  uses.emplace(use, named_for);
  if (!clashes) return;
  fail(file_clash, {}, "`{}` is named for both {} and {}", file.string(), other->second, named_for);
}

void FileLedger::enter_source(const Source& source) {
  note_reading(source->name, source->text);
  if (!is_ordinary_file(source->name)) return;
  enter(source->name, FileUse::input, "a source");
  if (whole_ == nullptr) return;
  Fingerprint print;
  print.add(source->text);  // The same in any encoding, and with any line ends.
  const std::scoped_lock lock(mutex_);
  fingerprints_.emplace(fs::path(source->name).filename(), print.value);
}

void FileLedger::enter_data(const fs::path& file) {
  enter(file, FileUse::data_input, "an input");
  if (whole_ == nullptr || !is_ordinary_file(file)) return;
  Fingerprint print;
  print.add_file(file);
  const std::scoped_lock lock(mutex_);
  fingerprints_.emplace(file.filename(), print.value);
}

void FileLedger::permit_writing(const fs::path& file) {
  if (!has(file, true)) enter(file, FileUse::output, "an output");
}

bool FileLedger::is_input(const fs::path& file) const { return has(file, false); }

bool FileLedger::has(const fs::path& file, bool written) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(real_path(file));
  return found != entries_.end() && std::ranges::any_of(found->second, [&](const auto& it) {
           return is_written(it.first) == written;
         });
}

Fingerprints FileLedger::fingerprints() const {
  const std::scoped_lock lock(mutex_);
  return fingerprints_;
}

void FileLedger::note_reading(const std::string& name, std::string_view contents) {
  if (!keeps_readings_) return;
  Fingerprint print;
  print.add(contents);
  const std::scoped_lock lock(mutex_);
  readings_.emplace_back(name, print.value);
}

Readings FileLedger::readings() const {
  const std::scoped_lock lock(mutex_);
  return readings_;
}

bool is_ordinary_file(const fs::path& file) {
  std::error_code problem;
  return fs::is_regular_file(file, problem);
}

}  // namespace weft::commands
