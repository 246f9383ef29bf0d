#include "languages/paint/binder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "languages/link/linker.hpp"
#include "languages/tungsten/compiler.hpp"

namespace weft::paint {
namespace {

using tungsten::KernelInterface;
using tungsten::ParamValue;
using Entries = std::vector<KernelInterface::Entry>;

bool declares(const Entries& entries, const std::string& name) {
  return std::ranges::find(entries, name, &KernelInterface::Entry::name) != entries.end();
}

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

class Binder : public linking::KernelProvider {
 public:
  Binder(const Program& program, const EvaluatedLayout& layout, const MachineSpec& machine,
         const SourceSearch& search, bool lenient)
      : program_(program), layout_(layout), machine_(machine), search_(search), lenient_(lenient) {}

  std::vector<ColorId> colors_of(std::uint32_t mark) const override {
    std::vector<ColorId> colors;
    for (const Binding& binding : layout_.bindings_of(layout_.codes[mark])) {
      if (const auto* color = std::get_if<ColorId>(&binding.value)) colors.push_back(*color);
    }
    return colors;
  }

  /// Every binding is checked before anything is compiled, since that is slow on a large layout.
  linking::CompiledCode compile(std::span<const std::uint32_t> marks) override {
    for (const std::uint32_t mark : marks) {
      const CodeMark& code = layout_.codes[mark];
      result_.of_mark[mark] = {.kernel = choose_variant(code), .span = code.call->span};
    }
    for (const Variant& variant : variants_) {
      std::vector<Diagnostic> diagnostics;
      result_.kernels.push_back(compile_variant(variant, diagnostics));
      for (Diagnostic& diagnostic : diagnostics) report_once(std::move(diagnostic));
    }
    for (auto& [mark, bound] : result_.of_mark) {
      for (const Socket& socket : result_.kernels[bound.kernel].sockets)
        bound.socket_colors.push_back(
            std::get<ColorId>(find(layout_.codes[mark], socket.name)->value));
    }
    return std::move(result_);
  }

 private:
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
    if (std::ssize(variants_) > linking::max_kernel_variants) {
      fail(Code{"too-many-kernels"}, code.call->span,
           "the layout has more than {} kernels with distinct params, and each must be "
           "compiled; let a PE read its position from the id registers",
           linking::max_kernel_variants);
    }
    return known->second;
  }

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
      result_.diagnostics.push_back(
          warning(Code{"unknown-binding"}, span, "{} declares no socket or param `{}`{}",
                  file.source->name, name_of(binding), did_you_mean(name_of(binding), declared)));
    }
  }

  /// `entry` is a socket or a param with no binding. Names a likely misspelling of it.
  [[noreturn]] void refuse_unbound(const CodeMark& code, const KernelFile& file,
                                   const KernelInterface::Entry& entry, bool is_socket) const {
    const auto form = is_socket
                          ? "socket `{0}` of {1} has no color; add `{0}:COLOR` to the bindings"
                          : "param `{0}` of {1} has no value; add `{0}:VALUE` to the bindings";
    Diagnostic problem =
        error(is_socket ? Code{"unbound-socket"} : Code{"unbound-param"}, code.call->span,
              fmt::format(fmt::runtime(form), entry.name, file.source->name));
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
    if (binding == nullptr) refuse_unbound(code, file, socket, /*is_socket=*/true);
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
        refuse_unbound(code, file, param, /*is_socket=*/false);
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

  Kernel compile_variant(const Variant& variant, std::vector<Diagnostic>& diagnostics) const {
    try {
      return tungsten::compile_kernel(*variant.file->parsed, variant.params, machine_, diagnostics,
                                      lenient_);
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
      result_.diagnostics.push_back(std::move(diagnostic));
  }

  const Program& program_;
  const EvaluatedLayout& layout_;
  const MachineSpec& machine_;
  const SourceSearch& search_;
  bool lenient_;
  linking::CompiledCode result_;
  std::map<std::string, KernelFile> files_;
  std::map<std::tuple<const SourceFile*, const SourceFile*, const std::string*>, KernelFile*>
      found_;
  std::vector<Variant> variants_;
  std::set<std::tuple<const SourceFile*, int, Spelling, const KernelFile*>> warned_;  ///< By line.
  std::set<std::tuple<std::string, std::string, std::uint32_t>> reported_;
};

}  // namespace

Image bind_and_link(const Program& program, const EvaluatedLayout& layout,
                    const MachineSpec& machine, const SourceSearch& search, bool lenient) {
  Binder binder(program, layout, machine, search, lenient);
  return linking::link(layout, binder, machine);
}

}  // namespace weft::paint
