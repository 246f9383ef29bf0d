#include "support/thread_ranks.hpp"

#include <algorithm>
#include <barrier>
#include <cstring>
#include <thread>

namespace weft::test {
namespace {

struct Table {
  explicit Table(int count) : barrier(count), posted{Posts(count), Posts(count)} {}

  using Posts = std::vector<std::array<std::string, 2>>;
  std::barrier<> barrier;
  std::array<Posts, 2> posted;  ///< Used in turn, so that no one overwrites what another reads.
};

class ThreadRank final : public engine::Ranks {
 public:
  ThreadRank(Table& table, int rank) : table_(table), rank_(rank) {}

  int rank() const override { return rank_; }
  int count() const override { return static_cast<int>(table_.posted[0].size()); }

  Numbers least(const Numbers& mine) override {
    Numbers all = mine;
    for (const std::string& bytes : gather({reinterpret_cast<const char*>(&mine), sizeof mine})) {
      Numbers theirs{};
      std::memcpy(&theirs, bytes.data(), sizeof theirs);
      std::ranges::transform(all, theirs, all.begin(),
                             [](auto a, auto b) { return std::min(a, b); });
    }
    return all;
  }

  std::vector<std::string> gather(const std::string& mine) override {
    std::vector<std::string> all;
    for (const auto& post : exchange({mine, ""})) all.push_back(post[0]);
    return all;
  }

  void overlay(std::span<std::byte> bytes) override {
    for (const std::string& theirs :
         gather({reinterpret_cast<char*>(bytes.data()), bytes.size()})) {
      for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] |= static_cast<std::byte>(theirs[i]);
    }
  }

  std::array<std::string, 2> swap(const std::array<std::string, 2>& mine) override {
    const Table::Posts& all = exchange(mine);
    return {rank_ > 0 ? all[rank_ - 1][1] : "", rank_ + 1 < count() ? all[rank_ + 1][0] : ""};
  }

 private:
  const Table::Posts& exchange(const std::array<std::string, 2>& mine) {
    Table::Posts& posts = table_.posted[round_++ % 2];
    posts[rank_] = mine;
    table_.barrier.arrive_and_wait();
    return posts;
  }

  Table& table_;
  int rank_;
  unsigned round_ = 0;
};

}  // namespace

void on_ranks(int count, const std::function<void(engine::Ranks&)>& body) {
  Table table(count);
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int rank = 0; rank < count; ++rank) {
    threads.emplace_back([&, rank] {
      ThreadRank ranks(table, rank);
      body(ranks);
    });
  }
}

}  // namespace weft::test
