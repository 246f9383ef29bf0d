#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "commands/watching/views.hpp"

namespace weft::commands {
namespace {

using analysis::LineProfile;
using analysis::Profile;
using analysis::Split;

constexpr std::size_t lines_shown = 15;
constexpr std::size_t places_shown = 5;

constexpr std::array thread_activities{Activity::running, Activity::wavelet, Activity::room,
                                       Activity::fifo,    Activity::join,    Activity::pipeline,
                                       Activity::rest};
constexpr std::array pe_activities{Activity::running, Activity::wavelet, Activity::room,
                                   Activity::fifo, Activity::rest};

void add(Split& sum, const Split& more) {
  for (const Activity activity : thread_activities) sum[activity] += more[activity];
}

Split sum_over_pes(const Profile& profile) {
  Split sum;
  for (const analysis::TileProfile& tile : profile.tiles.cells) {
    if (tile.has_code) add(sum, tile.cycles);
  }
  return sum;
}

std::string_view side_of(const BufferSite& queue) {
  if (queue.kind == BufferState::Kind::notices) return "teardowns";
  return queue.kind == BufferState::Kind::input ? "input" : "output";
}

std::string pes_text(const Profile& profile) {
  const Split sum = sum_over_pes(profile);
  const auto share = [&](Activity activity) { return percent(sum[activity], sum.total()); };
  return fmt::format(
      "Profile. The PEs ran for {} of their cycles, and were idle for {}.\n"
      "They were stalled for a wavelet in {}, for room in {}, and on a FIFO in {}.\n\n",
      share(Activity::running), share(Activity::rest), share(Activity::wavelet),
      share(Activity::room), share(Activity::fifo));
}

Row line_row(std::string name, const Split& cycles, std::string source) {
  Row row{std::move(name)};
  for (const Cycle part : cycles.parts) row.push_back(part == 0 ? "-" : grouped(part));
  row.push_back(std::move(source));
  return row;
}

/// The lines with the most cycles other than at rest, and one row for all the others.
std::string lines_text(std::vector<LineProfile> lines) {
  std::ranges::stable_sort(lines, std::greater{}, [](const LineProfile& line) {
    return line.cycles.total() - line.cycles[Activity::rest];
  });
  std::vector<Row> rows{{"line"}};
  for (const Activity activity : thread_activities) rows[0].emplace_back(to_string(activity));
  Split others;
  for (const auto& [line, cycles] : lines) {
    if (rows.size() > lines_shown) {
      add(others, cycles);
    } else {
      rows.push_back(line_row(to_string(line), cycles, shortened(line.text)));
    }
  }
  if (lines.size() > lines_shown) {
    rows.push_back(line_row(fmt::format("{} more", lines.size() - lines_shown), others, ""));
  }
  return "Cycles of all threads of all PEs, running or by what they waited for:\n\n" +
         table("<>>>>>>><", rows);
}

std::string links_text(const Profile& profile) {
  if (profile.links.empty()) return "";
  std::vector<Row> rows{{"busiest links", "wavelets", "in use"}};
  for (const auto& [pe, port, wavelets, to] : profile.links | std::views::take(places_shown)) {
    rows.push_back({fmt::format("{} to {}", to_string(pe), to_string(to)), grouped(wavelets),
                    percent(wavelets, profile.cycles * profile.link_width)});
  }
  return '\n' + table("<>>", rows);
}

std::string queues_text(const Profile& profile) {
  if (profile.queues.empty()) return "";
  std::vector<Row> rows{{"fullest queues", "color", "most slots taken", "wavelets"}};
  for (const auto& [site, color, peak, wavelets, socket] :
       profile.queues | std::views::take(places_shown)) {
    rows.push_back({fmt::format("{} {}{}", to_string(site.pe), side_of(site),
                                socket.empty() ? "" : " of " + socket),
                    color, fmt::format("{} of {}", peak, site.capacity), grouped(wavelets)});
  }
  return '\n' + table("<<>>", rows);
}

Json with_cycles(Json json, const Split& cycles, std::span<const Activity> activities) {
  for (const Activity activity : activities) {
    json[std::string(to_string(activity))] = cycles[activity];
  }
  return json;
}

Json line_json(const LineProfile& profile) {
  const auto& [file, line, text] = profile.line;
  return with_cycles(Json{{"file", file}, {"line", line}, {"text", text}}, profile.cycles,
                     thread_activities);
}

Json link_json(const analysis::LinkLoad& link) {
  return Json{{"x", link.pe.x},
              {"y", link.pe.y},
              {"port", std::string(1, letter(link.port))},
              {"wavelets", link.wavelets},
              {"to_x", link.to.x},
              {"to_y", link.to.y}};
}

Json queue_json(const analysis::QueueLoad& queue) {
  Json json{{"x", queue.site.pe.x},      {"y", queue.site.pe.y}, {"side", side_of(queue.site)},
            {"color", queue.color},      {"peak", queue.peak},   {"capacity", queue.site.capacity},
            {"wavelets", queue.wavelets}};
  if (!queue.socket.empty()) json["socket"] = queue.socket;
  return json;
}

}  // namespace

std::string_view to_string(Activity activity) {
  constexpr std::array<std::string_view, activity_count> names{
      "running", "wavelet", "room", "fifo", "join", "pipeline", "rest"};
  return names.at(static_cast<std::size_t>(activity));
}

std::string profile_text(const Profile& profile) {
  return pes_text(profile) + lines_text(profile.lines) + links_text(profile) +
         queues_text(profile) + '\n' + heat_maps_text(profile);
}

Json profile_json(const Profile& profile) {
  return Json{{"pes", with_cycles(Json::object(), sum_over_pes(profile), pe_activities)},
              {"lines", list_of(profile.lines, line_json)},
              {"links", list_of(profile.links, link_json)},
              {"queues", list_of(profile.queues, queue_json)},
              {"maps", heat_maps_json(profile)}};
}

}  // namespace weft::commands
