// How well the cost model predicts figures that it was not fitted to.
//
// The free constants are those that the profile of wse3 labels `fitted`. For each origin of figures
// in turn, they are all set to 1 and fitted to the other origins, and then the figures that were
// left out are predicted. The last row fits them to everything, and should give the profile's
// values.
#include <fmt/format.h>

#include <cstdio>
#include <map>
#include <string>

#include "benchmarks/fit.hpp"
#include "benchmarks/interleaved.hpp"
#include "commands/validate/validate.hpp"
#include "machine/profile.hpp"

namespace weft::bench {
namespace {

/// The judged figures that have a say in the fit, as functions of the free constants.
class Model {
 public:
  Model() {
    for (const MachineFact& fact : load_machine("wse3").facts) {
      if (fact.basis != "fitted") continue;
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
      if (!set.fitted || set.machine == "wse2") continue;  // That has constants of its own.
      commands::measure(set, settings);
      for (const commands::PublishedFigure& figure : set.figures) {
        if (figure.tolerance) visitor(set, figure);
      }
    }
  }

  std::map<Constants, Figures> measured_;
};

void print_row(std::string_view name, const Figures& errors, const Constants& constants) {
  fmt::print("{:<24} {:>7} {:>6.1f}% {:>6.1f}%  {:2}\n", name, errors.size(), median(errors),
             std::ranges::max(errors), fmt::join(constants, " "));
  std::fflush(stdout);
}

}  // namespace
}  // namespace weft::bench

int main() {
  using namespace weft::bench;
  Model model;
  fmt::print("Constants: {}\n\n{:<24} figures  median   worst  constants\n",
             fmt::join(model.keys, " "), "left out");
  Figures predictions;
  for (const auto& [origin, size] : model.sizes) {
    const Constants constants = model.fit_without(origin);
    const Figures errors = model.errors(constants, origin);
    print_row(origin, errors, constants);
    predictions.insert(predictions.end(), errors.begin(), errors.end());
  }
  print_row("each in turn", predictions, {});
  const Constants constants = model.fit_without("");
  print_row("nothing", model.errors(constants), constants);
  if (constants == model.bundled) return 0;
  print_row("the profile differs", model.errors(model.bundled), model.bundled);
  return 1;
}
