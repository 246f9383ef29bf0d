// How well the cost model predicts figures that it was not fitted to.
//
// The free constants are those that the profile of wse3 labels `fitted`. For each origin of figures
// in turn, they are all set to 1 and fitted to the other origins, and then the figures that were
// left out are predicted. The last row fits them to everything, and should give the profile's
// values.
//
// CSL has figures of one origin, for two machines. The constants that wse3-sdk fits anew are fitted
// to those of wse3, and predict those of wse2.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <string>

#include "benchmarks/fit.hpp"
#include "benchmarks/interleaved.hpp"
#include "commands/validate/validate.hpp"
#include "machine/profile.hpp"

namespace weft::bench {
namespace {

/// Those that a profile labels `fitted`, unless it has them from its base.
std::vector<MachineFact> fitted_facts(const std::string& profile, const std::string& base = "") {
  const auto inherited = base.empty() ? std::vector<MachineFact>{} : load_machine(base).facts;
  std::vector<MachineFact> facts = load_machine(profile).facts;
  std::erase_if(facts, [&](const MachineFact& fact) {
    return fact.basis != "fitted" || std::ranges::any_of(inherited, [&](const MachineFact& other) {
             return other.key == fact.key && other.basis == fact.basis;
           });
  });
  return facts;
}

/// The judged figures of some machines, as functions of the free constants.
class Model {
 public:
  Model(const std::vector<MachineFact>& free, std::vector<std::string> machines)
      : machines_(std::move(machines)) {
    for (const MachineFact& fact : free) {
      keys.push_back(fact.key);
      bundled.push_back(std::stoi(fact.value));
    }
    visit(bundled, [&](const commands::FigureSet& set, const commands::PublishedFigure& figure) {
      published.push_back(figure.published);
      origins.push_back(set.origin);
      ++sizes[set.origin];
    });
  }

  Figures measure(const Constants& constants) {
    const auto [known, is_new] = measured_.try_emplace(constants);
    Figures& ours = known->second;
    if (is_new)
      visit(constants, [&](const auto&, const auto& figure) { ours.push_back(figure.ours); });
    return ours;
  }

  /// Every other origin weighs the same, however many figures it has.
  Constants fit_without(const std::string& left_out) {
    Figures weights;
    for (const std::string& origin : origins)
      weights.push_back(origin == left_out ? 0 : 1.0 / sizes.at(origin));
    return Fit([&](const Constants& constants) { return measure(constants); }, published, weights)
        .from(Constants(keys.size(), 1));
  }

  /// In percent, of one origin's figures or of all.
  Figures errors(const Constants& constants, const std::string& origin = "") {
    const Figures ours = measure(constants);
    Figures found;
    for (std::size_t i = 0; i < ours.size(); ++i) {
      if (origin.empty() || origins[i] == origin)
        found.push_back(100 * std::abs(ours[i] / published[i] - 1));
    }
    return found;
  }

  std::vector<std::string> keys;
  Constants bundled;
  Figures published;
  std::vector<std::string> origins;  ///< Of each figure.
  std::map<std::string, int> sizes;  ///< Of each origin.

 private:
  template <class Visitor>
  void visit(const Constants& constants, Visitor visitor) const {
    commands::Settings settings;
    settings.run.threads = 1;
    for (std::size_t i = 0; i < keys.size(); ++i)
      settings.compile.tunings.push_back(fmt::format("{}={}", keys[i], constants[i]));
    for (commands::FigureSet& set : commands::published_sets()) {
      if (std::ranges::count(machines_, set.machine) == 0) continue;
      commands::measure(set, settings);
      for (const commands::PublishedFigure& figure : set.figures) {
        if (figure.tolerance) visitor(set, figure);
      }
    }
  }

  std::vector<std::string> machines_;
  std::map<Constants, Figures> measured_;
};

void print_row(std::string_view name, const Figures& errors, const Constants& constants) {
  fmt::print("{:<24} {:>7} {:>6.1f}% {:>6.1f}%  {:2}\n", name, errors.size(), median(errors),
             std::ranges::max(errors), fmt::join(constants, " "));
  std::fflush(stdout);
}

void print_heading(const Model& model) {
  fmt::print("Constants: {}\n\n{:<24} figures  median   worst  constants\n",
             fmt::join(model.keys, " "), "left out");
}

/// Whether a fit to all the figures gives the profile's values.
bool fit_to_all(Model& model) {
  const Constants constants = model.fit_without("");
  print_row("nothing", model.errors(constants), constants);
  if (constants == model.bundled) return true;
  print_row("the profile differs", model.errors(model.bundled), model.bundled);
  return false;
}

bool judge_tungsten() {
  Model model(fitted_facts("wse3"), {"wse3", "wse3-carbide"});
  print_heading(model);
  Figures predictions;
  for (const auto& [origin, size] : model.sizes) {
    const Constants constants = model.fit_without(origin);
    const Figures errors = model.errors(constants, origin);
    print_row(origin, errors, constants);
    predictions.insert(predictions.end(), errors.begin(), errors.end());
  }
  print_row("each in turn", predictions, {});
  return fit_to_all(model);
}

bool judge_csl() {
  const std::vector<MachineFact> free = fitted_facts("wse3-sdk", "wse3");
  Model model(free, {"wse3-sdk"});
  fmt::print("\nCSL. ");
  print_heading(model);
  const Constants constants = model.fit_without("");
  print_row("wse2", Model(free, {"wse2-sdk"}).errors(constants), constants);
  return fit_to_all(model);
}

}  // namespace
}  // namespace weft::bench

int main() {
  const bool tungsten_agrees = weft::bench::judge_tungsten();
  return weft::bench::judge_csl() && tungsten_agrees ? 0 : 1;
}
