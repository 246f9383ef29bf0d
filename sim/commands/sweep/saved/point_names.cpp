#include "commands/sweep/saved/point_names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/computer.hpp"
#include "commands/arguments.hpp"

namespace weft::commands {
namespace {

constexpr std::string_view opening = "p[";
constexpr std::size_t length_in_0_1 = 17;

/// Plain ASCII, with nothing that a name or a CSV file gives a meaning.
std::string as_word(std::string_view text) {
  constexpr std::string_view marks = "%,;\"]@";
  std::string word;
  for (const unsigned char byte : text) {
    const bool plain = byte > ' ' && byte <= '~' && marks.find(byte) == std::string_view::npos;
    word += plain ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return word;
}

std::string word_of(const Assignment& setting) {
  const auto& [option, key, value] = setting;
  if (key.empty()) return as_word(option + '=' + value);
  return as_word((option.starts_with('-') ? option + ':' : "") + key + '=' + value);
}

std::set<std::string> words_of(const Fingerprints& files) {
  std::set<std::string> words;
  for (const auto& [file, print] : files)
    words.insert(fmt::format("@{}={:016x}", as_word(file), print));
  return words;
}

std::vector<std::string> only_in(const std::set<std::string>& one,
                                 const std::set<std::string>& other) {
  std::vector<std::string> words;
  std::ranges::set_difference(one, other, std::back_inserter(words));
  return words;
}

std::string changed_file(const std::set<std::string>& saved, const std::set<std::string>& now) {
  const auto file_of = [](const std::string& word) { return word.substr(1, word.rfind('=') - 1); };
  const std::vector<std::string> changed = only_in(now, saved);
  if (changed.empty())
    return fmt::format("it read `{}`, which is no longer read",
                       file_of(only_in(saved, now).front()));
  return fmt::format("`{}` has changed since it was made", file_of(changed.front()));
}

}  // namespace

PointNames::PointNames(const SweepPlan& plan, bool timed) : plan_(plan) {
  if (timed) {
    Fingerprint print;
    print.add(this_processor().name);
    processor_ = fmt::format("-{:08x}", print.value >> 32);
  }
  std::map<Words, int> alike;
  for (const SweepPoint& point : plan.points) {
    Words words{plan.command};
    if (timed) words.insert("--times");
    if (plan.labelled) words.insert("label:" + as_word(point.cells.front()));
    for (const Assignment& setting : point.settings) {
      if (plan.bears_on_rows(setting, timed)) words.insert(word_of(setting));
    }
    if (const int copy = alike[words]++; copy > 0) words.insert(fmt::format("copy:{}", copy));
    by_settings_.emplace(words, settings_.size());
    settings_.push_back(std::move(words));
  }
}

std::string PointNames::name(std::size_t point, const Fingerprints& files) const {
  Words words = settings_[point];
  words.merge(words_of(files));
  return fmt::format("{}{}]{}", opening, fmt::join(words, " "), processor_);
}

bool PointNames::is_whole(std::string_view name) const {
  const std::size_t last = name.starts_with(opening) ? name.find(']') : length_in_0_1 - 1;
  return last != std::string_view::npos && name.size() > last + processor_.size();
}

PointNames::Match PointNames::find(std::string_view name, const std::vector<Fingerprints>& files) {
  const std::size_t closing = name.find(']');
  const bool of_0_1 = !name.starts_with(opening) || closing == std::string_view::npos;
  const std::size_t end = of_0_1 ? std::min(name.find('-'), name.size()) : closing + 1;
  const bool elsewhere = name.substr(end) != processor_;
  if (of_0_1) {
    Match match = find_as_of_0_1(std::string(name.substr(0, end)));
    match.timed_elsewhere = elsewhere;
    return match;
  }
  Words settings;
  Words read;
  for (const std::string& word :
       split(name.substr(opening.size(), closing - opening.size()), " ")) {
    (word.starts_with('@') ? read : settings).insert(word);
  }
  const auto found = by_settings_.find(settings);
  if (found == by_settings_.end()) return {.difference = nearest_difference(settings)};
  const Words now = words_of(files[found->second]);
  if (read != now) return {.difference = changed_file(read, now)};
  return {.point = found->second, .timed_elsewhere = elsewhere};
}

PointNames::Match PointNames::find_as_of_0_1(const std::string& name) {
  if (by_name_of_0_1_.empty()) {
    for (const std::string& old : names_of_0_1(plan_, !processor_.empty()))
      by_name_of_0_1_.emplace(old, by_name_of_0_1_.size());
  }
  const auto found = by_name_of_0_1_.find(name);
  if (found != by_name_of_0_1_.end()) return {found->second};
  return {.difference =
              "an option, the machine or an input file differs; Weft 0.1, which made it, counted "
              "--threads too"};
}

std::string PointNames::nearest_difference(const Words& saved) const {
  const Words& nearest = *std::ranges::min_element(settings_, {}, [&](const Words& words) {
    return only_in(saved, words).size() + only_in(words, saved).size();
  });
  const auto listed = [](const std::vector<std::string>& words) {
    return words.empty() ? "nothing" : fmt::format("`{}`", fmt::join(words, " "));
  };
  return fmt::format("it has {} where this sweep has {}", listed(only_in(saved, nearest)),
                     listed(only_in(nearest, saved)));
}

}  // namespace weft::commands
