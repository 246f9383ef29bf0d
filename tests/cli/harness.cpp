#include "cli/harness.hpp"

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>

#include "sources/sources.hpp"

namespace weft::cli {

namespace fs = std::filesystem;

std::string Reply::at(const std::string& pointer) const {
  const nlohmann::json value = nlohmann::json::parse(out).at(nlohmann::json::json_pointer(pointer));
  return value.is_string() ? value.get<std::string>() : value.dump();
}

Reply weft_words(const std::vector<std::string>& words, const Terminal& terminal) {
  std::ostringstream out;
  std::ostringstream err;
  const int code = run_command_line(words, out, err, terminal);
  return {code, out.str(), err.str()};
}

Reply weft(const std::string& line, const Terminal& terminal) {
  std::istringstream words(line);
  return weft_words({std::istream_iterator<std::string>(words), {}}, terminal);
}

std::string contents(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

void write(const fs::path& file, std::string_view text) {
  fs::create_directories(fs::absolute(file).parent_path());
  std::ofstream(file, std::ios::binary) << text;
}

void write_variant(const fs::path& file, std::string_view bundled, std::string_view old_text,
                   std::string_view new_text) {
  std::string text = bundled_source(bundled)->text;
  write(file, text.replace(text.find(old_text), old_text.size(), new_text));
}

InScratchFolder::InScratchFolder() {
  std::string name = fs::temp_directory_path() / "weft-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = name;
  fs::current_path(folder_);
}

InScratchFolder::~InScratchFolder() {
  fs::current_path(checkout_);
  fs::remove_all(folder_);
}

std::string InScratchFolder::poisson(const std::string& name) const {
  fs::copy_file(checkout_ / "examples/poisson" / name, name, fs::copy_options::skip_existing);
  return name;
}

}  // namespace weft::cli
