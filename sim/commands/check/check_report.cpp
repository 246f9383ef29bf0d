#include <fmt/format.h>

#include <algorithm>

#include "api/symbols.hpp"
#include "commands/check/check.hpp"
#include "commands/shared/run_report.hpp"
#include "languages/tungsten/parse/ast.hpp"

namespace weft::commands {
namespace {

/// As the kernel language spells it.
std::string_view type_name(const Symbol& symbol, const KernelSummary& kernel) {
  if (kernel.is_csl && symbol.type) return traits_of(*symbol.type).name;
  if (symbol.holds_descriptors) return "u64";
  return symbol.type ? tungsten::ast::type_name(*symbol.type) : "struct";
}

std::int64_t words_of(const Symbol& symbol) { return std::ssize(word_addresses(symbol)); }

/// For a field: its distance in words from the start of the variable that it belongs to.
std::optional<std::int32_t> offset_of(const Symbol& symbol, const KernelSummary& kernel) {
  const Symbol* whole = &symbol;  // Fields follow their struct.
  while (whole != kernel.symbols.data() && whole->name.find('.') != std::string::npos) --whole;
  if (whole == &symbol) return std::nullopt;
  return symbol.address - whole->address;
}

std::string kernels_text(const std::vector<KernelSummary>& kernels) {
  std::vector<Row> rows{{"kernel", "PEs", "colors", "input queues", "output queues", "microthreads",
                         "memory words", "regions"}};
  for (const KernelSummary& kernel : kernels) {
    const Budget& used = kernel.budget;
    rows.push_back({kernel.name, grouped(kernel.pes), grouped(used.colors),
                    grouped(used.input_queues), grouped(used.output_queues),
                    grouped(used.microthreads), grouped(used.memory_words),
                    fmt::format("{}", fmt::join(kernel.regions, ", "))});
  }
  return table("<>>>>>><", rows);
}

std::string map_text(const KernelSummary& kernel) {
  std::vector<Row> rows{{"symbol", "type", "address", "words", "offset"}};
  for (const Symbol& symbol : kernel.symbols) {
    std::string type(type_name(symbol, kernel));
    for (const std::int32_t length : symbol.shape) type += fmt::format("[{}]", length);
    const std::optional<std::int32_t> offset = offset_of(symbol, kernel);
    rows.push_back({symbol.name, type, fmt::format("{:#06x}", symbol.address),
                    grouped(words_of(symbol)), offset ? fmt::format("+{}", *offset) : ""});
  }
  return table("<<>>>", rows);
}

/// What the cost is made of, unless that is one thing which the instruction shows.
std::string charges_text(const tungsten::ListedInstruction& listed) {
  if (listed.charges.size() == 1 && !listed.is_vector && listed.cycles == 1) return "";
  std::string text;
  for (const auto& [cycles, cause] : listed.charges) {
    text += text.empty() ? "  // " : ", ";
    text += cycles > 0 ? fmt::format("{} {}", cause, cycles) : std::string(cause);
  }
  return text;
}

std::string listing_text(const KernelSummary& kernel) {
  std::string text;
  for (const tungsten::ListedLine& line : kernel.listing) {
    const std::size_t indent = std::min(line.source.find_first_not_of(" \t"), line.source.size());
    text += fmt::format("{}:{}: {}\n", line.file, line.line, line.source.substr(indent));
    for (const tungsten::ListedInstruction& listed : line.instructions) {
      text += fmt::format("{:>7}  {:<34}  {}{}\n", fmt::format("@{}", listed.index), listed.cost,
                          listed.text, charges_text(listed));
    }
  }
  return text;
}

Json listed_line_json(const tungsten::ListedLine& line) {
  const auto instruction_json = [](const tungsten::ListedInstruction& listed) {
    return Json{{"index", listed.index},
                {"text", listed.text},
                {"vector", listed.is_vector},
                {"cycles", listed.cycles},
                {"cost", listed.cost},
                {"charges", list_of(listed.charges, [](const Charge& charge) {
                   return Json{{"cause", charge.cause}, {"cycles", charge.cycles}};
                 })}};
  };
  return Json{{"file", line.file},
              {"line", line.line},
              {"source", line.source},
              {"instructions", list_of(line.instructions, instruction_json)}};
}

Json symbol_json(const Symbol& symbol, const KernelSummary& kernel) {
  Json json{{"name", symbol.name},
            {"type", type_name(symbol, kernel)},
            {"shape", symbol.shape},
            {"address", symbol.address},
            {"words", words_of(symbol)}};
  if (const auto offset = offset_of(symbol, kernel)) json["offset"] = *offset;
  return json;
}

Json kernel_json(const KernelSummary& kernel) {
  Json json{{"name", kernel.name},
            {"file", kernel.file},
            {"pes", kernel.pes},
            {"regions", kernel.regions},
            {"budget", budget_json(kernel.budget)}};
  if (!kernel.symbols.empty()) {
    json["symbols"] =
        list_of(kernel.symbols, [&](const Symbol& symbol) { return symbol_json(symbol, kernel); });
  }
  if (!kernel.listing.empty()) json["listing"] = list_of(kernel.listing, listed_line_json);
  return json;
}

}  // namespace

Report check_report(const CheckResult& checked) {
  const ProgramSummary& program = checked.summary;
  Report report{.text = prints_text(program) +
                        fmt::format("The program fits {}: a {}x{} fabric, {} with code.\n\n{}\n{}",
                                    machine_text(program), program.width, program.height,
                                    counted(program.pes, "PE"), budget_text(program),
                                    kernels_text(checked.kernels)),
                .json = program_json(to_string(Status::finished), program),
                .diagnostics = checked.diagnostics};
  for (const KernelSummary& kernel : checked.kernels) {
    const std::string which = fmt::format("{}, on {}", kernel.file, counted(kernel.pes, "PE"));
    if (!kernel.symbols.empty()) {
      report.text += fmt::format("\nSymbols of {}:\n\n{}", which, map_text(kernel));
    }
    if (!kernel.listing.empty()) {
      report.text +=
          fmt::format("\nCycles and instructions of {}:\n\n{}", which, listing_text(kernel));
    }
  }
  report.json["kernels"] = list_of(checked.kernels, kernel_json);
  return report;
}

}  // namespace weft::commands
