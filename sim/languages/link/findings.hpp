// Warnings about PEs. Those of one code, source line and color are merged into one, which names all
// their PEs.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "base/distinct.hpp"
#include "base/pe_names.hpp"
#include "image/image.hpp"

namespace weft::linking {

class Findings {
 public:
  using Id = std::size_t;

  explicit Findings(const Image& image) : image_(image), of_kind_(image.kinds.size()) {}

  /// The message has `{}` where the PEs belong.
  Id about(Color color, Diagnostic diagnostic) {
    const auto [entry, is_new] = by_line_.try_emplace(
        {diagnostic.code, diagnostic.span.file->name, diagnostic.span.line(), color},
        found_.size());
    if (is_new) found_.push_back({std::move(diagnostic)});
    return entry->second;
  }

  void add_pe(Id finding, Coord pe) { found_[finding].pes.push_back(pe); }
  /// It holds for every PE of that kind.
  void add_kind(Id finding, std::size_t kind) { of_kind_[kind].push_back(finding); }

  std::vector<Diagnostic> warnings() && {
    if (found_.empty()) return {};
    for_each_coord(image_.kind_of, [&](Coord pe) {
      for (const Id finding : of_kind_[image_.kind_of[pe]]) add_pe(finding, pe);
    });
    std::vector<Diagnostic> all;
    for (auto& [diagnostic, pes] : found_) {
      sort_distinct(pes);
      diagnostic.message.replace(diagnostic.message.find("{}"), 2, name_pes(pes));
      all.push_back(std::move(diagnostic));
    }
    return all;
  }

 private:
  struct Finding {
    Diagnostic diagnostic;
    std::vector<Coord> pes;
  };

  const Image& image_;
  std::vector<Finding> found_;
  std::vector<std::vector<Id>> of_kind_;
  std::map<std::tuple<std::string, std::string, int, Color>, Id> by_line_;
};

}  // namespace weft::linking
