// Ranks over MPI. Only this file knows of MPI, and it also builds without it.
#ifdef WEFT_MPI
#include <mpi.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "base/diagnostic.hpp"
#include "engine/ranks/ranks.hpp"

namespace weft::engine {
namespace {

/// Starting MPI takes a good part of a second, so a process on its own does not.
bool started_with_others() {
  return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}, [](const char* name) {
    const char* size = std::getenv(name);
    return size != nullptr && std::string_view(size) != "1";
  });
}

#ifdef WEFT_MPI
class MpiRanks final : public Ranks {
 public:
  MpiRanks() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
    MPI_Comm here = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &here);
    MPI_Comm_size(here, &count_here_);
    MPI_Comm_free(&here);
  }

  /// A rank may fail on its own, say for a file that only it opens. It answers the others until
  /// they have noticed and are leaving too, so that no one waits for ever.
  ~MpiRanks() override {
    while (meet({}, true).staying) {
    }
    MPI_Finalize();
  }

  int rank() const override { return rank_; }
  int count() const override { return count_; }
  int count_here() const override { return count_here_; }

  Numbers least(const Numbers& mine) override {
    const Meeting meeting = meet(mine, false);
    if (meeting.leaving) {
      fail(Code{"rank-failed"}, {}, "another process of this mpirun has failed");
    }
    return meeting.least;
  }

  std::vector<std::string> gather(const std::string& mine) override {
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

  void overlay(std::span<std::byte> bytes) override {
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
};
#endif

}  // namespace

std::unique_ptr<Ranks> join_launch() {
  if (!started_with_others()) return std::make_unique<Ranks>();
#ifdef WEFT_MPI
  return std::make_unique<MpiRanks>();
#else
  fail(Code{"rank-failed"}, {}, "this Weft was built without MPI; run it without mpirun");
#endif
}

}  // namespace weft::engine
