#include "machine/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <charconv>
#include <filesystem>
#include <map>
#include <span>
#include <utility>

#include "base/text/excerpt.hpp"
#include "base/text/strings.hpp"
#include "machine/keys.hpp"
#include "sources/toml_source.hpp"

namespace weft {
namespace {

constexpr std::int64_t profile_format = 1;
/// Every known machine has its registers between this and `register_move`.
constexpr int most_words_below_registers = 30'000;
constexpr int register_move = 0x8000;

[[noreturn]] void bad_value(const Span& span, std::string message) {
  fail(Code{"machine-value"}, span, std::move(message));
}

Source bundled_profile(std::string_view name) {
  return bundled_source(fmt::format("machines/{}.toml", lower_case(name)));
}

[[noreturn]] void unknown_machine(std::string_view name, const Span& span, std::string_view why) {
  std::string known;
  for (const std::filesystem::path path : bundled_paths("machines/")) {
    known += fmt::format("{}`{}`", known.empty() ? "" : ", ", path.stem().string());
  }
  fail(Code{"unknown-machine"}, span, "`{}` is not a bundled machine ({}){}", name, known, why);
}

Source find_profile(std::string_view machine, const SourceSearch& search) {
  if (Source bundled = bundled_profile(machine)) return bundled;
  std::error_code problem;
  if (!std::filesystem::exists(machine, problem) && !problem) {
    unknown_machine(machine, {}, ", and there is no such file");
  }
  return search.read(machine);
}

/// Decimal or hexadecimal integers between commas or spaces; none if the text holds anything else.
std::vector<std::int64_t> parse_integers(std::string_view text) {
  std::vector<std::int64_t> numbers;
  while (!text.empty()) {
    std::string_view word = text.substr(0, text.find_first_of(", "));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    if (word.empty()) continue;
    const bool hexadecimal = word.starts_with("0x");
    if (hexadecimal) word.remove_prefix(2);
    const char* end = word.data() + word.size();
    const auto read =
        std::from_chars(word.data(), end, numbers.emplace_back(), hexadecimal ? 16 : 10);
    if (read.ec != std::errc{} || read.ptr != end) return {};
  }
  return numbers;
}

/// The key that has most of the words in a name, or their starts. Its section counts for less, and
/// so does each word that the name lacks. Empty if no key has any.
std::string key_with_words_of(std::string_view name, const std::vector<MachineKey>& keys) {
  const auto words_of = [](std::string_view text) {
    std::vector<std::string> words;
    boost::split(words, lower_case(text), boost::is_any_of("._- "));
    return words;
  };
  const std::vector<std::string> given = words_of(name);
  const auto is_given = [&](const std::string& word) {
    return std::ranges::any_of(given, [&](const std::string& own) {
      return own == word || (std::min(own.size(), word.size()) >= 3 &&
                             (own.starts_with(word) || word.starts_with(own)));
    });
  };
  std::pair<int, std::string> best;
  for (const MachineKey& key : keys) {
    const std::vector<std::string> words = words_of(key.name);
    int score = is_given(words.front()) ? 4 : 0;
    for (const std::string& word : std::span(words).subspan(1)) score += is_given(word) ? 8 : -1;
    if (score > best.first) best = {score, std::string(key.name)};
  }
  return best.second;
}

/// Gathers a setting for every key, from a profile, its base and the tunings; a later one wins.
class ProfileReader {
 public:
  void read_profile(const Source& source) {
    const toml::table profile = parse_toml(source);
    check_format(source, profile);
    if (const toml::node* base = profile.get("base")) read_base(source, *base);
    machine_.name = std::filesystem::path(source->name).stem();
    for (const auto& [key, node] : profile) {
      if (key == "name") {
        machine_.name = text_of(source, node, "name");
      } else if (key != "format" && key != "base") {
        read_entry(source, std::string(key.str()), span_of(source, key.source()), node);
      }
    }
  }

  void read_tuning(std::string_view tuning) {
    const std::size_t equals = tuning.find('=');
    if (equals == std::string_view::npos) {
      bad_value({}, fmt::format("a tuning is KEY=VALUE, such as `ramp.latency=3`, not {}",
                                backquoted(tuning)));
    }
    const MachineKey& key = key_named(trim(tuning.substr(0, equals)), {});
    const std::string_view value = trim(tuning.substr(equals + 1));
    const bool bracketed = key.takes_list() && value.starts_with('[') && value.ends_with(']');
    auto numbers = parse_integers(bracketed ? value.substr(1, value.size() - 2) : value);
    if (numbers.empty() || (numbers.size() > 1 && !key.takes_list())) wrong_type(key, value, {});

    Setting& setting = settings_[key.name];
    if (numbers.size() == 1 && !bracketed && !setting.numbers.empty()) {
      numbers = std::vector(setting.numbers.size(), numbers.front());  // One depth for every queue.
    }
    setting = {.numbers = std::move(numbers), .note = "tuned"};
  }

  MachineSpec finish(const Source& profile) && {
    for (const MachineKey& key : keys_) {
      if (key.implied) settings_.try_emplace(key.name, Setting{{*key.implied}, "assumed"});
      if (!settings_.contains(key.name)) {
        fail(Code{"machine-missing-key"}, {profile},
             "the profile does not give `{}`; to take what it leaves out from a "
             "bundled machine, start it with `base = \"wse3\"`",
             key.name);
      }
      machine_.facts.push_back(key.assign(settings_[key.name]));
    }
    machine_.usual_registers = machine_.registers;
    if (machine_.core.memory_words > most_words_below_registers) move_registers();
    check_buffers();
    check_registers();
    return std::move(machine_);
  }

 private:
  static void check_format(const Source& source, const toml::table& profile) {
    const toml::node* format = profile.get("format");
    if (format == nullptr || format->value<std::int64_t>() == profile_format) return;
    fail(Code{"machine-format"}, span_of(source, format->source()),
         "this version of Weft reads profiles of format {}", profile_format);
  }

  static std::string text_of(const Source& source, const toml::node& node, std::string_view key) {
    if (const auto* text = node.as_string()) return text->get();
    bad_value(span_of(source, node.source()), fmt::format("`{}` takes a string in quotes", key));
  }

  [[noreturn]] static void wrong_type(const MachineKey& key, std::string_view found,
                                      const Span& span) {
    bad_value(span, fmt::format("`{}` takes {}, not {}", key.name,
                                key.takes_list() ? "a list of whole numbers" : "a whole number",
                                backquoted(found)));
  }

  static std::vector<std::int64_t> numbers_of(const MachineKey& key, const toml::node& node,
                                              const Span& span) {
    if (node.is_array() != key.takes_list()) wrong_type(key, span.text(), span);
    std::vector<std::int64_t> numbers;
    const auto add = [&](const toml::node& element) {
      if (!element.is_integer()) wrong_type(key, span.text(), span);
      numbers.push_back(element.as_integer()->get());
    };
    if (const toml::array* list = node.as_array()) {
      for (const toml::node& element : *list) add(element);
    } else {
      add(node);
    }
    return numbers;
  }

  /// Reads what stands beside a `value`.
  static void read_labels(const Source& source, const toml::table& labels, Setting& setting) {
    const std::array<std::string, 3> names{"value", "basis", "note"};
    const std::array<std::string, 5> bases{"published", "measured", "fitted", "assumed", "user"};
    for (const auto& [name, node] : labels) {
      if (name == "note") {
        setting.note = text_of(source, node, name);
      } else if (name == "basis") {
        setting.basis = text_of(source, node, name);
        if (std::find(bases.begin(), bases.end(), setting.basis) != bases.end()) continue;
        bad_value(span_of(source, node.source()),
                  "a basis is `published`, `measured`, `fitted` or `assumed`" +
                      did_you_mean(setting.basis, bases));
      } else if (name != "value") {
        fail(Code{"machine-unknown-key"}, span_of(source, name.source()),
             "a number has a `value`, a `basis` and a `note`, but no {}{}", backquoted(name),
             did_you_mean(name, names));
      }
    }
  }

  void read_base(const Source& source, const toml::node& node) {
    const std::string name = text_of(source, node, "base");
    const Source base = bundled_profile(name);
    if (!base) unknown_machine(name, span_of(source, node.source()), ", as a base must be");
    read_profile(base);
  }

  /// Reads a section, or one number: plain, or as `{ value = …, basis = …, note = … }`.
  void read_entry(const Source& source, const std::string& path, const Span& at,
                  const toml::node& node) {
    const toml::table* table = node.as_table();
    if (table != nullptr && is_section(path)) {
      for (const auto& [name, child] : *table) {
        read_entry(source, path + '.' + std::string(name), span_of(source, name.source()), child);
      }
      return;
    }
    const MachineKey& key = key_named(path, at);
    Setting setting;
    if (table != nullptr) read_labels(source, *table, setting);
    const toml::node* value = table != nullptr ? table->get("value") : &node;
    if (value == nullptr) bad_value(at, fmt::format("`{}` has no `value`", path));
    setting.span = span_of(source, value->source());
    setting.numbers = numbers_of(key, *value, setting.span);
    settings_[key.name] = std::move(setting);
  }

  bool is_section(const std::string& path) const {
    return std::any_of(keys_.begin(), keys_.end(),
                       [&](const MachineKey& key) { return key.name.starts_with(path + '.'); });
  }

  const MachineKey& key_named(std::string_view name, const Span& at) const {
    if (is_section(std::string(name))) {
      bad_value(at, fmt::format("`{0}` is a section; name a number in it, as `{0}.KEY`", name));
    }
    std::vector<std::string> names;
    for (const MachineKey& key : keys_) {
      if (key.name == name) return key;
      names.emplace_back(key.name);
      // A file may also have misspelt a section, or a key that belongs to none.
      if (at) names.emplace_back(key.name.substr(0, key.name.find('.')));
    }
    if (at) names.insert(names.end(), {"format", "name", "base"});
    const std::string meant = nearest_name(name, names).value_or(key_with_words_of(name, keys_));
    throw Error(error(Code{"machine-unknown-key"}, at, "a machine has no number {}{}",
                      backquoted(name),
                      meant.empty() ? "" : fmt::format("; did you mean `{}`?", meant))
                    .with_note("`weft machine` lists every key"));
  }

  /// Lifts the registers out of a large memory, all together. Programs expect one that the profile
  /// has lifted itself where it is on wse3.
  void move_registers() {
    MachineSpec usual = load_machine();
    const std::vector<MachineKey> usual_keys = keys_of(usual);
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      Setting& setting = settings_[keys_[i].name];
      std::int64_t& address = setting.numbers.front();
      if (!keys_[i].name.starts_with("registers.") || address < most_words_below_registers ||
          address >= register_move)
        continue;
      usual_keys[i].assign(setting);
      address += register_move;
      setting.note = fmt::format("Moved up by {:#x}, out of the memory", register_move);
      machine_.facts[i] = keys_[i].assign(setting);
    }
    machine_.usual_registers = usual.registers;
  }

  void check_buffers() const {
    const int most =
        std::max(machine_.queue_wavelets(std::ranges::max(machine_.core.input_queues), false),
                 machine_.queue_wavelets(std::ranges::max(machine_.core.output_queues), true));
    if (most <= max_queue_wavelets) return;
    fail(
        Code{"machine-range"}, settings_.at("fabric.link_width").span,
        "with a `fabric.link_width` of {}, a queue and its buffers would hold {} wavelets, and the "
        "most is {}; lower that, `fabric.buffer`, `ramp.buffer` or the queues' depths",
        machine_.fabric.link_width, most, max_queue_wavelets);
  }

  /// Every word of a register needs an address of its own, above memory.
  void check_registers() const {
    const Setting& memory = settings_.at("core.memory_words");
    std::map<std::int64_t, std::string_view> owners;
    for (const auto& [name, setting] : settings_) {
      // The fields of routes are too many to lie above the largest memory, and give way to it.
      if (!name.starts_with("registers.") || name == "registers.route_fields") continue;
      const std::int64_t address = setting.numbers.front();
      if (address < machine_.core.memory_words) {
        fail(Code{"machine-registers"}, memory.basis == "user" ? memory.span : setting.span,
             "`{}` is {}, which lies within the {} words of `core.memory_words`", name, address,
             machine_.core.memory_words);
      }
      // A younger register gives way to an older one, so that every stored profile still loads.
      if (std::ranges::find(keys_, name, &MachineKey::name)->implied) continue;
      for (int word = 0; word < (name == "registers.counter" ? 3 : 1); ++word) {
        const auto [owner, is_free] = owners.emplace(address + word, name);
        if (is_free) continue;
        fail(Code{"machine-registers"}, setting.basis == "user" ? setting.span : Span{},
             "`{}` and `{}` share address {:#x}", owner->second, name, owner->first);
      }
    }
  }

  MachineSpec machine_;
  std::vector<MachineKey> keys_ = keys_of(machine_);
  std::map<std::string_view, Setting> settings_;
};

}  // namespace

MachineSpec load_machine(std::string_view machine, const std::vector<std::string>& tunings,
                         const SourceSearch& search) {
  const Source profile = find_profile(machine, search);
  ProfileReader reader;
  reader.read_profile(profile);
  for (const std::string& tuning : tunings) reader.read_tuning(tuning);
  return std::move(reader).finish(profile);
}

}  // namespace weft
