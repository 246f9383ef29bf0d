#include "languages/paint/paint.hpp"

#include "languages/paint/binder.hpp"
#include "languages/paint/evaluate/layout.hpp"
#include "languages/paint/parse/parser.hpp"

namespace weft::paint {
namespace {

std::set<std::string> names_of(const Parameters& parameters) {
  std::set<std::string> names;
  for (const auto& [name, value] : parameters) names.insert(name);
  return names;
}

/// Runs a step that reads the layout's text, and so may stumble over a comment in a wrong form.
template <class Step>
auto with_comment_hint(Step step) {
  try {
    return step();
  } catch (const Error& failure) {
    std::vector<Diagnostic> diagnostics = failure.diagnostics();
    suspect_foreign_comment(diagnostics.front());
    throw Error{std::move(diagnostics)};
  }
}

/// The last lines that a layout printed may tell why it failed.
Error with_last_prints(const Error& failure, const Printout& printout) {
  constexpr std::ptrdiff_t most_shown = 20;
  const std::vector<std::string>& lines = printout.lines;
  std::vector<Diagnostic> diagnostics = failure.diagnostics();
  for (auto line = lines.end() - std::min(std::ssize(lines), most_shown); line != lines.end();
       ++line)
    diagnostics.back().notes.push_back({"the layout printed: " + *line});
  return Error{std::move(diagnostics)};
}

}  // namespace

Image link(const Source& layout, const Parameters& parameters, const MachineSpec& machine,
           const SourceSearch& search, bool lenient) {
  Program program =
      with_comment_hint([&] { return parse_layout(layout, search, names_of(parameters)); });
  Printout printout;
  try {
    const EvaluatedLayout evaluated =
        with_comment_hint([&] { return evaluate(program, parameters, lenient, printout); });
    Image image = bind_and_link(program, evaluated, machine, search, lenient);
    for (const auto& warnings :
         {find_discarded_regions(program), find_closed_ranges(program), evaluated.warnings})
      image.diagnostics.insert(image.diagnostics.begin(), warnings.begin(), warnings.end());
    image.layout_prints = std::move(printout.lines);
    if (printout.left_out > 0)
      image.layout_prints.push_back(counted(printout.left_out, "more print") + " left out");
    return image;
  } catch (const Error& failure) {
    throw with_last_prints(failure, printout);
  }
}

Parameters accepted_parameters(const Source& layout, Parameters offered,
                               const SourceSearch& search) {
  Program program = parse_layout(layout, search, names_of(offered));
  std::erase_if(offered, [&](const auto& given) {
    return !is_parameter(program, program.spellings.intern(given.first));
  });
  return offered;
}

}  // namespace weft::paint
