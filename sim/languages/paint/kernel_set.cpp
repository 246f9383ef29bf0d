#include "languages/paint/kernel_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "languages/tungsten/compiler.hpp"

namespace weft::linker {
namespace {

using tungsten::KernelInterface;
using tungsten::ParamValue;
using Entries = std::vector<KernelInterface::Entry>;

bool declares(const Entries& entries, const std::string& name) {
  return std::ranges::find(entries, name, &KernelInterface::Entry::name) != entries.end();
}

bool is_bundled(const Source& source) { return source->name.starts_with(bundled_prefix); }

struct KernelFile {
  Source source;
  std::shared_ptr<const tungsten::ParsedKernel> parsed;
  KernelInterface names;
  /// For each set of params that is placed, its index among the variants.
  std::map<std::vector<std::pair<std::string, Number>>, int> variants;
};

/// A kernel with one set of params.
struct Variant {
  const KernelFile* file = nullptr;
  std::vector<ParamValue> params;
  Span placed_at;
};

class Binder {
 public:
  Binder(const Program& program, const Layout& layout, const SourceSearch& search, Image& image)
      : program_(program), layout_(layout), search_(search), image_(image) {}

  /// Checks the bindings, and gives the index that the kernel will have once it is compiled.
  int choose_variant(const CodeMark& code) {
    KernelFile& file = load(code);
    warn_of_undeclared(code, file);
    for (const auto& socket : file.names.sockets) check_socket(code, file, socket);
    std::vector<ParamValue> params = params_of(code, file);
    std::vector<std::pair<std::string, Number>> key;
    for (const ParamValue& param : params) key.emplace_back(param.name, param.value);
    const auto [known, is_new] = file.variants.try_emplace(std::move(key), variants_.size());
    if (is_new) variants_.push_back({&file, std::move(params), code.call->span});
    if (std::ssize(variants_) > max_kernel_variants) {
      fail(Code{"too-many-kernels"}, code.call->span,
           fmt::format("the layout has more than {} kernels with distinct params, and each must be "
                       "compiled; let a PE read its position from the id registers",
                       max_kernel_variants));
    }
    return known->second;
  }

  void compile_variants() {
    for (const Variant& variant : variants_) {
      std::vector<Diagnostic> diagnostics;
      image_.kernels.push_back(compile(variant, diagnostics));
      for (Diagnostic& diagnostic : diagnostics) report_once(std::move(diagnostic));
    }
  }

  ColorId color_of(const CodeMark& code, const std::string& socket) const {
    return std::get<ColorId>(find(code, socket)->value);
  }

 private:
  const std::string& name_of(const Binding& binding) const {
    return program_.spellings[binding.written->word];
  }

  const Binding* find(const CodeMark& code, const std::string& name) const {
    for (const Binding& binding : layout_.bindings_of(code)) {
      if (name_of(binding) == name) return &binding;
    }
    return nullptr;
  }

  /// A kernel lies beside the file that spells its name, which for a library's function is the
  /// caller's; failing that, beside the layout or the `code`. Only a bundled file prefers a bundled
  /// kernel to one of those.
  Source find_source(const CodeMark& code) const {
    std::string file = *code.kernel.text;
    if (!file.ends_with(".w")) file += ".w";
    const Span layout{program_.source};
    const Span& spelt = code.kernel.origin != nullptr ? code.kernel.origin->span : layout;
    Source found;
    for (const Span& place : {spelt, layout, code.call->span}) {
      try {
        found = search_.find(file, place);
        if (!is_bundled(found) || is_bundled(spelt.file)) break;
      } catch (const Error& failure) {
        if (failure.diagnostics().front().code != "source-not-found") throw;
      }
    }
    // Where nothing was found this throws, at the place that the user can mend.
    return found ? found
                 : search_.find(file, code.kernel.origin != nullptr ? spelt : code.call->span);
  }

  KernelFile& load(const CodeMark& code) {
    const SourceFile* const spelt_in =
        code.kernel.origin != nullptr ? code.kernel.origin->span.file.get() : nullptr;
    KernelFile*& found = found_[{code.call->span.file.get(), spelt_in, code.kernel.text}];
    if (found != nullptr) return *found;
    const Source source = find_source(code);
    found = &files_[source->name];
    if (!found->parsed) {
      found->source = source;
      found->parsed = tungsten::parse_kernel(source, search_);
      found->names = tungsten::interface_of(*found->parsed);
    }
    return *found;
  }

  bool is_declared(const Binding& binding, const KernelFile& file) const {
    return declares(file.names.params, name_of(binding)) ||
           declares(file.names.sockets, name_of(binding));
  }

  void warn_of_undeclared(const CodeMark& code, const KernelFile& file) {
    for (const Binding& binding : layout_.bindings_of(code)) {
      if (is_declared(binding, file)) continue;
      const Span& span = binding.written->span;
      if (!warned_.emplace(span.file.get(), span.line(), binding.written->word, &file).second)
        continue;
      std::vector<std::string> declared;
      for (const auto& param : file.names.params) declared.push_back(param.name);
      for (const auto& socket : file.names.sockets) declared.push_back(socket.name);
      image_.diagnostics.push_back(
          warning(Code{"unknown-binding"}, span,
                  fmt::format("{} declares no socket or param `{}`{}", file.source->name,
                              name_of(binding), did_you_mean(name_of(binding), declared))));
    }
  }

  /// `problem` says that `entry` is not bound. Adds where it is declared, and a likely misspelling.
  [[noreturn]] void refuse_unbound(Diagnostic problem, const CodeMark& code, const KernelFile& file,
                                   const KernelInterface::Entry& entry) const {
    problem.notes.push_back({"it is declared here", entry.span});
    for (const Binding& binding : layout_.bindings_of(code)) {
      if (is_declared(binding, file) || !nearest_name(name_of(binding), {&entry.name, 1})) continue;
      problem.notes.push_back(
          {fmt::format("the kernel has no `{}`; did you mean `{}`?", name_of(binding), entry.name),
           binding.written->span});
    }
    throw Error{std::move(problem)};
  }

  void check_socket(const CodeMark& code, const KernelFile& file,
                    const KernelInterface::Entry& socket) const {
    const Binding* const binding = find(code, socket.name);
    if (binding == nullptr) {
      refuse_unbound(error(Code{"unbound-socket"}, code.call->span,
                           fmt::format("socket `{0}` of {1} has no color; add `{0}:COLOR` to the "
                                       "bindings",
                                       socket.name, file.source->name)),
                     code, file, socket);
    }
    if (!std::holds_alternative<ColorId>(binding->value)) {
      refuse_value(binding->value, fmt::format("a color for socket `{}`", socket.name),
                   binding->written->span);
    }
  }

  std::vector<ParamValue> params_of(const CodeMark& code, const KernelFile& file) const {
    std::vector<ParamValue> params;
    for (const auto& param : file.names.params) {
      if (const Binding* binding = find(code, param.name)) {
        params.push_back({param.name, number_of(*binding), binding->written->span});
      } else if (!param.has_default) {
        refuse_unbound(error(Code{"unbound-param"}, code.call->span,
                             fmt::format("param `{0}` of {1} has no value; add `{0}:VALUE` to the "
                                         "bindings",
                                         param.name, file.source->name)),
                       code, file, param);
      }
    }
    return params;
  }

  Number number_of(const Binding& binding) const {
    if (const auto* integer = std::get_if<std::int64_t>(&binding.value)) return *integer;
    if (const auto* real = std::get_if<double>(&binding.value)) return *real;
    refuse_value(binding.value, fmt::format("a number for param `{}`", name_of(binding)),
                 binding.written->span);
  }

  Kernel compile(const Variant& variant, std::vector<Diagnostic>& diagnostics) const {
    try {
      return tungsten::compile_kernel(*variant.file->parsed, variant.params, image_.machine,
                                      diagnostics);
    } catch (const Error& failure) {
      if (variant.params.empty()) throw;
      std::string text = "the kernel is placed here with";
      for (const ParamValue& param : variant.params) {
        std::visit([&](auto value) { text += fmt::format(" {}={}", param.name, value); },
                   param.value);
      }
      std::vector<Diagnostic> problems = failure.diagnostics();
      problems.back().notes.push_back({text, variant.placed_at});
      throw Error{std::move(problems)};
    }
  }

  /// Each variant of a kernel says much the same of one place, so the first speaks for all.
  void report_once(Diagnostic diagnostic) {
    const Span& span = diagnostic.span;
    if (reported_.emplace(diagnostic.code, span ? span.file->name : diagnostic.message, span.offset)
            .second)
      image_.diagnostics.push_back(std::move(diagnostic));
  }

  const Program& program_;
  const Layout& layout_;
  const SourceSearch& search_;
  Image& image_;
  std::map<std::string, KernelFile> files_;
  std::map<std::tuple<const SourceFile*, const SourceFile*, const std::string*>, KernelFile*>
      found_;
  std::vector<Variant> variants_;
  std::set<std::tuple<const SourceFile*, int, Spelling, const KernelFile*>> warned_;  ///< By line.
  std::set<std::tuple<std::string, std::string, std::uint32_t>> reported_;
};

}  // namespace

BoundKernels bind_kernels(std::span<const Mark> marks, const Program& program, const Layout& layout,
                          const ColorNumbers& colors, const SourceSearch& search, Image& image) {
  Binder binder{program, layout, search, image};
  BoundKernels bound;
  for (const auto [kind, index] : marks) {
    if (kind != Mark::Kind::code) continue;
    const CodeMark& code = layout.codes[index];
    bound[index] = {.kernel = binder.choose_variant(code), .span = code.call->span};
  }
  binder.compile_variants();
  for (auto& [index, each] : bound) {
    for (const Socket& socket : image.kernels[each.kernel].sockets)
      each.socket_colors.push_back(colors.of.at(binder.color_of(layout.codes[index], socket.name)));
  }
  return bound;
}

}  // namespace weft::linker
