// Ranks work in rounds. In each they tell one another what they have finished and how many points
// they have room for, so all deal out the next points alike and none has to be the dealer.
#include "study/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "base/computer.hpp"
#include "study/sweep_file.hpp"
#include "study/sweep_pool.hpp"
#include "study/sweep_values.hpp"
#include "weft/weft.hpp"

namespace weft::study {
namespace {

using namespace std::chrono_literals;

constexpr std::array other_columns{"status", "message", "profile", "version", "format", "point"};

struct News {
  int room = 0;
  std::vector<NumberedRow> rows;
};

/// No cell holds a line's end.
std::string encode(const News& news) {
  std::string text = fmt::format("{}\n", news.room);
  for (const auto& [point, row] : news.rows) {
    text += fmt::format("{} {}\n", point, row.cells.size());
    for (const auto& [column, cell] : row.cells) {
      text += fmt::format("{}\n{}\n", one_line(column), one_line(cell));
    }
  }
  return text;
}

News decode(const std::string& text) {
  std::istringstream stream(text);
  News news;
  stream >> news.room;
  for (std::size_t point = 0, cells = 0; stream >> point >> cells;) {
    stream.ignore();
    SweepRow row;
    for (std::string column; cells > 0 && std::getline(stream, column); --cells) {
      std::getline(stream, row.cells[column]);
    }
    news.rows.emplace_back(point, std::move(row));
  }
  return news;
}

class Sweep {
 public:
  Sweep(SweepPlan plan, const SweepOptions& options)
      : options_(options),
        ranks_(options.ranks != nullptr ? *options.ranks : engine::default_ranks()),
        result_{.plan = std::move(plan), .figures = options.figures} {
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
    if (!all_well) fail(Code{"rank-failed"}, {}, "another process of this sweep has failed");
  }

  void open_file() {
    News saved;
    together([&] {
      if (!options_.csv || ranks_.rank() != 0) return;
      file_.emplace(*options_.csv, result_, options_.timed);
      if (options_.resume) saved.rows = file_->read();
    });
    for (auto& [point, row] : decode(ranks_.gather(encode(saved)).front()).rows) {
      result_.add(point, std::move(row));
    }
    done_ = result_.resumed = result_.done();
  }

  SweepPool::Limits pool_limits() const {
    const int neighbors = ranks_.count_here();
    const int own = usable_cores();
    const int cores = options_.timed ? own : std::max(1, own / neighbors);
    const int wanted = options_.jobs > 0 ? options_.jobs : cores;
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
    for (const std::string& text : ranks_.gather(encode(mine))) {
      News news = decode(text);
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
  return fmt::format("{}{}[{}]: {}", diagnostic.span ? file_and_line(diagnostic.span) + ": " : "",
                     to_string(diagnostic.severity), diagnostic.code, diagnostic.message);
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
    if (std::ranges::count(figures, column) > 0) continue;
    const auto others = figures.begin() + static_cast<std::ptrdiff_t>(fixed_figures);
    figures.insert(std::upper_bound(others, figures.end(), column), column);
  }
  row.cells.try_emplace("version", version());
  rows.at(point) = std::move(row);
}

bool is_figure(std::string_view column) { return std::ranges::count(other_columns, column) == 0; }

std::vector<std::string> reserved_columns(std::vector<std::string> figures) {
  figures.insert(figures.end(), other_columns.begin(), other_columns.end());
  return figures;
}

SweepResult run_sweep(SweepPlan plan, const RunPoint& run_point, const SweepOptions& options) {
  return Sweep(std::move(plan), options).run(run_point);
}

}  // namespace weft::study
