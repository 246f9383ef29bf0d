// Ranks over MPI. Only this file knows of MPI, and it also builds without it.
#ifdef WEFT_MPI
#include <mpi.h>
#endif

#include <algorithm>

#include "base/computer.hpp"
#include "base/text/counting.hpp"
#include "engine/ranks/launch.hpp"

namespace weft::engine {
namespace {

#ifdef WEFT_MPI
class MpiRanks final : public Ranks {
 public:
  MpiRanks() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    may_thread_ = provided >= MPI_THREAD_FUNNELED;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
    MPI_Comm here = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &here);
    MPI_Comm_size(here, &count_here_);
    const std::vector<int> bound = bound_cores();
    std::vector<int> users(bound.size());
    MPI_Allreduce(bound.data(), users.data(), static_cast<int>(bound.size()), MPI_INT, MPI_SUM,
                  here);
    cores_ = share_of_cores(bound, users, read_cgroup_limits().cores / count_here_);
    MPI_Comm_free(&here);
  }

  ~MpiRanks() override {
    if (!left_) leave("");
    MPI_Finalize();
  }

  int rank() const override { return rank_; }
  int count() const override { return count_; }
  int count_here() const override { return count_here_; }
  int threads(int wanted) const override {
    if (!may_thread_) return 1;
    return wanted > 0 ? wanted : cores_;
  }

  Numbers least(const Numbers& mine) override {
    const Meeting meeting = meet(mine, false);
    if (meeting.leaving) fail(rank_failed, {}, "another rank has failed");
    return meeting.least;
  }

  std::vector<std::string> gather(const std::string& mine) override {
    least({});
    return broadcast_each(mine);
  }

  void overlay(std::span<std::byte> bytes) override {
    least({});
    in_pieces(bytes, [](std::byte* piece, int length) {
      MPI_Allreduce(MPI_IN_PLACE, piece, length, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
    });
  }

  std::array<std::string, 2> swap(const std::array<std::string, 2>& mine) override {
    const std::array others{rank_ > 0 ? rank_ - 1 : MPI_PROC_NULL,
                            rank_ + 1 < count_ ? rank_ + 1 : MPI_PROC_NULL};
    std::array<MPI_Request, 2> sends{};
    for (const int side : {0, 1}) {
      MPI_Isend(mine[side].data(), static_cast<int>(mine[side].size()), MPI_BYTE, others[side], 0,
                MPI_COMM_WORLD, &sends[side]);
    }
    std::array<std::string, 2> theirs;
    for (const int side : {0, 1}) {
      MPI_Status status;
      int length = 0;
      MPI_Probe(others[side], 0, MPI_COMM_WORLD, &status);
      MPI_Get_count(&status, MPI_BYTE, &length);
      theirs[side].resize(length);
      MPI_Recv(theirs[side].data(), length, MPI_BYTE, others[side], 0, MPI_COMM_WORLD, &status);
    }
    MPI_Waitall(2, sends.data(), MPI_STATUSES_IGNORE);
    return theirs;
  }

  /// A rank may fail on its own, say for a file that only it lacks. It answers the others' meetings
  /// until they have noticed and are leaving too. So that they do, all but a swap starts with one.
  std::vector<std::string> leave(const std::string& mine) override {
    left_ = true;
    while (meet({}, true).staying) {
    }
    return broadcast_each(mine);
  }

 private:
  struct Meeting {
    Numbers least;
    bool leaving;  ///< Some rank is.
    bool staying;
  };

  static Meeting meet(const Numbers& mine, bool leaving) {
    std::array<std::int64_t, 5> all{mine[0], mine[1], mine[2], !leaving, leaving};
    MPI_Allreduce(MPI_IN_PLACE, all.data(), all.size(), MPI_INT64_T, MPI_MIN, MPI_COMM_WORLD);
    return {{all[0], all[1], all[2]}, all[3] == 0, all[4] == 0};
  }

  std::vector<std::string> broadcast_each(const std::string& mine) const {
    std::vector<std::string> all(count_);
    all[rank_] = mine;
    for (int root = 0; root < count_; ++root) {
      std::uint64_t size = all[root].size();
      MPI_Bcast(&size, 1, MPI_UINT64_T, root, MPI_COMM_WORLD);
      all[root].resize(size);
      in_pieces(std::as_writable_bytes(std::span(all[root])), [&](std::byte* piece, int length) {
        MPI_Bcast(piece, length, MPI_BYTE, root, MPI_COMM_WORLD);
      });
    }
    return all;
  }

  /// MPI counts in `int`, and buffers a whole message.
  template <class Send>
  static void in_pieces(std::span<std::byte> bytes, const Send& send) {
    constexpr std::size_t piece = 1 << 24;
    for (std::size_t at = 0; at < bytes.size(); at += piece) {
      send(&bytes[at], static_cast<int>(std::min(piece, bytes.size() - at)));
    }
  }

  int rank_ = 0;
  int count_ = 1;
  int count_here_ = 1;
  int cores_ = 1;
  bool may_thread_ = false;
  bool left_ = false;
};
#endif

}  // namespace

std::unique_ptr<Ranks> join(const Launch& launch) {
#ifdef WEFT_MPI
  auto ranks = std::make_unique<MpiRanks>();
  // Under the launcher of another MPI, each task finds itself alone, and would do the whole job.
  const int count = ranks->count();
  if (launch.tasks.value_or(count) == count && launch.rank < count) return ranks;
  throw Error(error(Code{"wrong-launcher"}, {},
                    "{} is {}, but the MPI that Weft was built with finds {} in all",
                    launch.variable, launch.tasks.value_or(launch.rank), counted(count, "rank"))
                  .with_note("use that MPI's own mpirun, or srun with --mpi=pmix or --mpi=pmi2; "
                             "with --no-mpi, each task runs alone"));
#else
  fail(rank_failed, {},
       "{} shows a launch of several tasks, but this Weft was built without MPI; with --no-mpi, "
       "each runs alone",
       launch.variable);
#endif
}

}  // namespace weft::engine
