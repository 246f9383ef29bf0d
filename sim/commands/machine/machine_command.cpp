// weft machine
#include <fmt/core.h>

#include "commands/shared/options.hpp"
#include "machine/keys.hpp"
#include "machine/profile.hpp"

namespace weft::commands {
namespace {

Report machine_report(MachineSpec machine, const std::vector<std::string>& tunings) {
  const MachineSpec explained = load_machine();  // Its notes say what each key means.
  Report report{.json = json_heading("finished")};
  report.json["machine"] = machine.name;
  report.json["tunings"] = tunings;
  std::vector<Row> rows{{"key", "value", "basis", "meaning"}};
  for (std::size_t index = 0; const MachineKey& key : keys_of(machine)) {
    const MachineFact& fact = machine.facts[index];
    const std::string& meaning = explained.facts[index++].note;
    Json& entry = report.json["machine_keys"][fact.key];
    std::visit([&](const auto* field) { entry["value"] = *field; }, key.field);
    entry.update(
        Json{{"basis", fact.basis}, {"meaning", meaning}, {"min", key.min}, {"max", key.max}});
    const bool has_note = !fact.note.empty() && fact.note != meaning;
    if (has_note) entry["note"] = fact.note;
    rows.push_back({fact.key, fact.value, fact.basis,
                    has_note ? fmt::format("{} ({})", meaning, shortened(fact.note)) : meaning});
  }
  report.text = fmt::format("The machine {}. `--tune KEY=VALUE` changes any of these.\n\n{}",
                            machine.name, table("<><<", rows));
  return report;
}

Answer describe_machine(const Arguments& arguments, const Context& context) {
  Settings settings;
  read_settings(arguments, context, settings);
  const CompileOptions& options = settings.compile;
  if (arguments.all("MACHINE").size() > 1)
    fail_value("MACHINE", arguments.all("MACHINE")[1], "only one machine");
  const std::string name = arguments.text("MACHINE").value_or(options.machine);
  return {.report = machine_report(load_machine(name, options.tunings, settings.search()),
                                   options.tunings)};
}

}  // namespace

Command machine_command() {
  return {.name = "machine",
          .summary = "List every key of a machine's profile, with its value, basis and meaning",
          .example = "weft machine wse2 --tune fabric.link_width=2",
          .options = {repeated({"MACHINE", "", "A bundled machine, or a profile of your own (wse3)",
                                FileUse::input}),
                      tune_option()},
          .run = describe_machine};
}

}  // namespace weft::commands
