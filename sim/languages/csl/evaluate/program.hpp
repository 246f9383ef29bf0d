// What the layout and all the kernels of one program share while they are compiled.
#pragma once

#include <set>

#include "languages/csl/csl.hpp"
#include "languages/csl/layout/placement.hpp"
#include "languages/csl/values/value.hpp"

namespace weft::csl {

class Program {
 public:
  Program(Source layout, const Options& given, const SourceSearch& sources,
          const MachineSpec& target)
      : options(given), machine(target), search_(sources), layout_(std::move(layout)) {}

  const Options& options;
  const MachineSpec& machine;
  Types types;
  /// The type that each `.{…}` had when it was last evaluated, and most likely has next time.
  std::unordered_map<const Node*, const Type*> last_types;
  /// What each name that is not local stands for: the index of a global of its file, or a value of
  /// the language's own.
  std::unordered_map<const Node*, std::variant<int, Value>> meanings;
  Placement placement;
  std::vector<Diagnostic> warnings;
  std::vector<std::string> prints;

  /// The third wafer has data tasks on queues, and the second on colors.
  bool is_wse3() const { return machine.core.output_queues.size() >= 8; }

  /// A file, or a library in angle brackets, as the source at `wanted_at` names it. Each is read
  /// and parsed once. Throws Error.
  const File& open(std::string_view name, const Span& wanted_at);
  const File& parsed(const Source& source);

  /// Many kernels are made from one source, so each of these is said once for its place.
  void warn(Diagnostic warning);
  void print(std::string line, const Span& span, bool may_repeat);

 private:
  Source find(std::string_view name, const Span& wanted_at) const;
  Source find_file(std::string_view name, const Span& wanted_at) const;
  bool is_new(const Span& span, const std::string& text);

  const SourceSearch& search_;
  Source layout_;
  std::map<std::string, File> files_;  ///< By the name of the source.
  std::map<std::pair<const SourceFile*, std::string>, const File*> opened_;
  std::set<std::tuple<const SourceFile*, std::uint32_t, std::string>> said_;
};

}  // namespace weft::csl
