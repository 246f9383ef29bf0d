#include "commands/lockstep.hpp"

#include <fmt/format.h>
#include <cereal/types/map.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>

#include <algorithm>
#include <array>

#include "engine/ranks/packing.hpp"
#include "sources/sources.hpp"

namespace weft {

// A diagnostic travels with its source, which the rank that shows it may not have.
void save(cereal::BinaryOutputArchive& archive, const Span& span) {
  archive(static_cast<bool>(span), span.offset, span.length);
  if (span) archive(span.file->name, span.file->text);
}

void load(cereal::BinaryInputArchive& archive, Span& span) {
  bool placed = false;
  archive(placed, span.offset, span.length);
  if (!placed) return;
  std::string name;
  std::string text;
  archive(name, text);
  span.file = std::make_shared<SourceFile>(SourceFile{std::move(name), std::move(text)});
}

void serialize(auto& archive, Note& remark) { archive(remark.message, remark.span); }

void serialize(auto& archive, Diagnostic& said) {
  archive(said.severity, said.code, said.message, said.span, said.notes);
}

}  // namespace weft

namespace weft::commands {
namespace {

/// These change nothing that ranks do together.
constexpr std::array<std::string_view, 12> options_of_one_rank{
    "--threads", "--jobs", "--memory", "-I",       "--quiet", "--verbose",
    "--json",    "--out",  "--csv",    "--resume", "--plot",  "--no-mpi"};

/// A file may have another name on each computer. What counts is what is read from it.
std::string without_file_name(const Option& option, const std::string& value) {
  const std::size_t start = option.takes == Takes::pair ? value.find('=') + 1 : 0;
  std::error_code problem;
  const std::filesystem::file_status status = std::filesystem::status(value.substr(start), problem);
  const bool is_read = option.file != FileUse::none && exists(status) && !is_directory(status);
  return is_read || is_written(option.file) ? value.substr(0, start) + "FILE" : value;
}

std::string bundled_fingerprint() {
  Fingerprint print;
  for (const std::string& path : bundled_paths("")) print.add(bundled_bytes(path).value_or(""));
  return fmt::format("{:016x}", print.value);
}

/// All that decides what one rank computes.
struct Briefing {
  Context::Orders orders;
  Readings readings;

  void serialize(auto& archive) { archive(orders, readings); }

  std::int64_t digest() const {
    Fingerprint print;
    print.add(engine::pack(orders));
    for (const auto& [name, contents] : readings) print.add(std::to_string(contents));
    return static_cast<std::int64_t>(print.value >> 1);
  }
};

/// The first, since the others may follow from it.
std::optional<std::string> difference_between(const Briefing& first, const Briefing& other,
                                              int rank) {
  const auto [order, other_order] = std::ranges::mismatch(first.orders, other.orders);
  if (order != first.orders.end() && other_order != other.orders.end()) {
    const auto shown = [](const std::string& value) {
      return value.empty() ? "not given" : fmt::format("`{}`", value);
    };
    return fmt::format("{} is {} on rank 0, but {} on rank {}", order->first, shown(order->second),
                       shown(other_order->second), rank);
  }
  const auto contents = &Readings::value_type::second;
  const auto [file, other_file] =
      std::ranges::mismatch(first.readings, other.readings, {}, contents, contents);
  const bool first_ended = file == first.readings.end();
  const bool other_ended = other_file == other.readings.end();
  if (first_ended && other_ended) return std::nullopt;
  if (first_ended)
    return fmt::format("rank {} reads `{}`, and rank 0 does not", rank, other_file->first);
  if (other_ended) return fmt::format("rank 0 reads `{}`, and rank {} does not", file->first, rank);
  return fmt::format("`{}` on rank {} differs from `{}` on rank 0", other_file->first, rank,
                     file->first);
}

}  // namespace

Context in_lockstep(Context context, const Command& command, const Options& options,
                    const Arguments& arguments) {
  context.files->keep_readings();
  context.orders = {{"Weft's version", std::string(version())},
                    {"the fingerprint of Weft's bundled files", bundled_fingerprint()},
                    {"the command", std::string(command.name)}};
  for (const Option& option : options) {
    if (std::ranges::count(options_of_one_rank, option.name) > 0) continue;
    std::vector<std::string> values = arguments.all(option.name);
    for (std::string& value : values) value = without_file_name(option, value);
    context.orders.emplace_back(option.name, fmt::format("{}", fmt::join(values, " ")));
  }
  return context;
}

void check_same_job(const Context& context) {
  engine::Ranks& ranks = *context.ranks;
  if (ranks.count() == 1) return;
  const Briefing mine{context.orders, context.files->readings()};
  const std::int64_t digest = mine.digest();
  const auto [least, negated_most, unused] = ranks.least({digest, -digest, 0});
  if (least == -negated_most) return;

  const std::vector<std::string> all = ranks.gather(engine::pack(mine));
  const auto first = engine::unpack<Briefing>(all.front());
  for (int rank = 1; rank < ranks.count(); ++rank) {
    const auto difference = difference_between(first, engine::unpack<Briefing>(all[rank]), rank);
    if (!difference) continue;
    throw Error(error(Code{"ranks-differ"}, {}, "the ranks do not have one job: {}", *difference)
                    .with_note("ranks share one run; with --no-mpi, each task runs its own"));
  }
}

std::optional<Error> leave_ranks(engine::Ranks& ranks, const std::optional<Error>& failure) {
  if (ranks.count() == 1) return failure;
  const bool is_own = failure && failure->diagnostics().front().code != engine::rank_failed.name;
  const std::vector<std::string> all =
      ranks.leave(is_own ? engine::pack(failure->diagnostics()) : "");
  const auto failed = std::ranges::find_if_not(all, &std::string::empty);
  if (failed == all.end()) return failure;

  auto diagnostics = engine::unpack<std::vector<Diagnostic>>(*failed);
  if (std::ranges::count(all, *failed) < ranks.count()) {
    for (Diagnostic& said : diagnostics)
      said.message = fmt::format("on rank {}: {}", failed - all.begin(), said.message);
  }
  return Error(std::move(diagnostics));
}

}  // namespace weft::commands
