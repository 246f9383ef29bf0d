// Ranks work in rounds. In each they tell one another what they have finished and how many points
// they have room for, so all deal out the next points alike and none has to be the dealer.
#include "commands/sweep/sweep.hpp"

#include <fmt/core.h>
#include <cereal/types/map.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>

#include <algorithm>
#include <array>

#include "base/computer.hpp"
#include "commands/sweep/pool.hpp"
#include "commands/sweep/saved/sweep_file.hpp"
#include "engine/ranks/packing.hpp"
#include "weft/weft.hpp"

namespace weft::commands {
namespace {

using namespace std::chrono_literals;

constexpr std::array non_figures{"status", "message", "profile", "version", "format", "point"};

struct News {
  int room = 0;
  std::vector<NumberedRow> rows;

  void serialize(auto& archive) { archive(room, rows); }
};

class Sweep {
 public:
  Sweep(SweepPlan plan, const SweepOptions& options)
      : options_(options),
        ranks_(*options.ranks),
        result_{.plan = std::move(plan), .figures = options.figures, .timed = options.timed} {
    result_.rows.resize(result_.plan.points.size());
  }

  SweepResult run(const RunPoint& run_point) {
    open_file();
    SweepPool pool(result_.plan, run_point, pool_limits());
    while (true) {
      const bool stopped = options_.stop != nullptr && *options_.stop;
      const auto [all_go_on, all_idle, unused] = ranks_.least({!stopped, pool.idle(), 0});
      if (all_go_on == 0) pool.stop();
      const bool dealt_out = all_go_on == 0 || !skip_done();
      round(pool, !dealt_out);
      if (dealt_out && all_idle != 0) break;
      if (options_.progress) options_.progress(done_);
      pool.wait(ranks_.count() > 1 ? 5ms : 50ms);
    }
    together([&] {
      if (file_) file_->finish();
    });
    return std::move(result_);
  }

 private:
  /// If the step throws on one rank, it throws on all, so that none is left waiting.
  void together(const std::function<void()>& step) {
    std::exception_ptr failure;
    try {
      step();
    } catch (...) {
      failure = std::current_exception();
    }
    const bool all_well = ranks_.least({!failure, 0, 0})[0] != 0;
    if (failure) std::rethrow_exception(failure);
    if (!all_well) fail(engine::rank_failed, {}, "another process of this sweep has failed");
  }

  void open_file() {
    News saved;
    together([&] {
      if (!options_.csv || ranks_.rank() != 0) return;
      file_.emplace(options_, result_);
      if (options_.resume) saved.rows = file_->read();
    });
    for (auto& [point, row] :
         engine::unpack<News>(ranks_.gather(engine::pack(saved)).front()).rows) {
      result_.add(point, std::move(row));
    }
    done_ = result_.resumed = result_.done();
  }

  SweepPool::Limits pool_limits() const {
    const int neighbors = ranks_.count_here();
    const bool has_computer = options_.timed || ranks_.count() == 1;
    const int cores = has_computer ? usable_cores() : std::max(1, ranks_.threads(0));
    const int wanted = options_.jobs > 0 ? ranks_.threads(options_.jobs) : cores;
    const auto left = static_cast<int>(result_.rows.size() - done_);
    const int jobs = options_.timed ? 1 : std::max(1, std::min(wanted, left));
    return {.jobs = jobs,
            .threads = std::max(1, cores / jobs),
            .memory_bytes = options_.memory_bytes > 0 ? options_.memory_bytes
                                                      : usable_memory() / 2 / neighbors};
  }

  /// Moves on to the next point that has no row. Returns whether there is one.
  bool skip_done() {
    while (next_ < result_.rows.size() && result_.rows[next_]) ++next_;
    return next_ < result_.rows.size();
  }

  void round(SweepPool& pool, bool deal) {
    News mine;
    together([&] { mine.rows = pool.take_rows(); });
    // Timings taken on different computers, or side by side on one, could not be compared.
    if (deal && (!options_.timed || ranks_.rank() == 0)) mine.room = pool.room();

    std::vector<int> rooms;
    std::vector<std::size_t> arrived;
    for (const std::string& text : ranks_.gather(engine::pack(mine))) {
      News news = engine::unpack<News>(text);
      rooms.push_back(news.room);
      for (auto& [point, row] : news.rows) {
        result_.add(point, std::move(row));
        arrived.push_back(point);
      }
    }
    done_ += arrived.size();
    together([&] {
      if (file_) file_->save(arrived);
    });
    for (int turn = 0; turn < std::ranges::max(rooms); ++turn) {
      for (int rank = 0; rank < ranks_.count(); ++rank) {
        if (turn >= rooms[rank] || !skip_done()) continue;
        if (rank == ranks_.rank()) pool.start(next_);
        ++next_;
      }
    }
  }

  const SweepOptions& options_;
  engine::Ranks& ranks_;
  SweepResult result_;
  std::optional<SweepFile> file_;
  std::size_t next_ = 0;  ///< Every point before it is done or dealt out.
  std::size_t done_ = 0;
};

}  // namespace

std::string_view SweepRow::operator[](std::string_view column) const {
  const auto found = cells.find(column);
  return found == cells.end() ? std::string_view() : found->second;
}

std::string message_of(const Diagnostic& diagnostic) {
  return one_line(fmt::format("{}{}[{}]: {}",
                              diagnostic.span ? file_and_line(diagnostic.span) + ": " : "",
                              to_string(diagnostic.severity), diagnostic.code, diagnostic.message));
}

SweepRow invalid_row(const Diagnostic& cause) {
  return {{{"status", "invalid"}, {"message", message_of(cause)}}};
}

std::size_t SweepResult::done() const {
  return std::ranges::count_if(rows, [](const auto& row) { return row.has_value(); });
}

void SweepResult::add(std::size_t point, SweepRow row) {
  for (const auto& [column, cell] : row.cells) {
    if (cell.empty() || !is_figure(column)) continue;
    const auto others = figures.begin() + static_cast<std::ptrdiff_t>(fixed_figures);
    if (std::find(figures.begin(), others, column) != others ||
        std::binary_search(others, figures.end(), column))
      continue;
    figures.insert(std::upper_bound(others, figures.end(), column), column);
  }
  row.cells.try_emplace("version", version());
  rows.at(point) = std::move(row);
}

bool is_figure(std::string_view column) { return std::ranges::count(non_figures, column) == 0; }

std::vector<std::string> reserved_columns(std::vector<std::string> figures) {
  figures.insert(figures.end(), non_figures.begin(), non_figures.end());
  return figures;
}

SweepResult run_sweep(SweepPlan plan, const RunPoint& run_point, const SweepOptions& options) {
  return Sweep(std::move(plan), options).run(run_point);
}

}  // namespace weft::commands
