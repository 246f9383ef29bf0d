#include "commands/collective/collective_check.hpp"

#include <algorithm>
#include <cstring>
#include <random>

#include "base/computer.hpp"
#include "commands/collective/chunks.hpp"

namespace weft::commands {
namespace {

constexpr std::int64_t largest_exact_f32 = 1 << 24;

/// The inputs as numbers and as an Array, or the PEs' memories and the outputs.
constexpr int copies_of_the_values = 3;

/// An all-to-all leaves each PE a piece from every PE, which may be more than it had.
std::int64_t room_for(const CollectiveRequest& request) {
  const std::int64_t pes = request.grid.area();
  if (request.operation != Operation::all_to_all) return request.values();
  return (request.length + pes - 1) / pes * pes;
}

float combined(Reduction reduction, float one, float other) {
  if (reduction == Reduction::sum) return one + other;
  return reduction == Reduction::max ? std::max(one, other) : std::min(one, other);
}

}  // namespace

CollectiveCheck::CollectiveCheck(const CollectiveRequest& request)
    : request_(request), room_(room_for(request)) {
  const double bytes =
      static_cast<double>(request.grid.area() * room_) * sizeof(float) * copies_of_the_values;
  if (const auto usable = static_cast<double>(usable_memory()); bytes > usable) {
    fail(Code{"fabric-memory"}, {},
         "{} values on each of {}x{} PEs need {} of memory, and this computer has {}", room_,
         request.grid.columns, request.grid.rows, format_bytes(bytes), format_bytes(usable));
  }
  draw_inputs();
  common_ = common_result();
}

/// Whole numbers, PE by PE. Those to be summed are positive, and so small that their sum is exact
/// in any order: so a value that is lost or counted twice always shows. They are all distinct if
/// there are enough such numbers, and otherwise seeded random ones. Those for a maximum or minimum
/// are random and of both signs, so that any PE may hold the winner.
void CollectiveCheck::draw_inputs() {
  const std::int64_t count = request_.grid.area() * room_;
  const bool sums = request_.reduction == Reduction::sum;
  const auto most = static_cast<std::uint32_t>(
      sums ? std::max<std::int64_t>(largest_exact_f32 / request_.grid.area(), 1)
           : largest_exact_f32);
  const std::int64_t least = sums ? 1 : -largest_exact_f32 / 2;
  std::mt19937 random(request_.length);
  inputs_.resize(count);
  for (std::int64_t index = 0; index < count; ++index) {
    const std::int64_t drawn =
        sums && count <= most ? index : static_cast<std::uint32_t>(random()) % most;
    inputs_[index] = static_cast<float>(least + drawn);
  }
}

std::vector<float> CollectiveCheck::common_result() const {
  const Extent grid = request_.grid;
  if (request_.operation == Operation::barrier) return {static_cast<float>(grid.area())};
  const std::int64_t root = std::int64_t{request_.root.y} * grid.columns + request_.root.x;
  std::vector<float> result(inputs_.begin() + root * room_, inputs_.begin() + (root + 1) * room_);
  if (request_.operation == Operation::broadcast || request_.operation == Operation::all_to_all)
    return result;

  for (std::int64_t pe = 0; pe < grid.area(); ++pe) {
    if (request_.operation == Operation::all_gather) {
      const Coord at{static_cast<int>(pe % grid.columns), static_cast<int>(pe / grid.columns)};
      const Chunk own = chunk_of(at, grid, request_.length);
      for (std::int64_t k = own.first; k < own.end; ++k) result[k] = input(pe, k);
    } else if (pe != root) {
      for (std::int64_t k = 0; k < room_; ++k)
        result[k] = combined(request_.reduction, result[k], input(pe, k));
    }
  }
  return result;
}

Array CollectiveCheck::take_inputs() {
  const auto size = [](std::int64_t count) { return static_cast<std::size_t>(count); };
  Array array =
      Array::of(inputs_, {size(request_.grid.rows), size(request_.grid.columns), size(room_)});
  if (request_.operation != Operation::all_to_all) inputs_ = std::vector<float>();
  return array;
}

std::pair<std::vector<float>, std::int64_t> CollectiveCheck::result_on(Coord pe) const {
  const Chunk own = chunk_of(pe, request_.grid, request_.length);
  std::vector<float> pieces;
  switch (request_.operation) {
    case Operation::reduce: return {pe == request_.root ? common_ : pieces, 0};
    case Operation::reduce_scatter:
      return {{common_.begin() + own.first, common_.begin() + own.end}, own.first};
    case Operation::all_to_all:
      for (std::int64_t sender = 0; sender < request_.grid.area(); ++sender) {
        for (std::int64_t k = own.first; k < own.end; ++k) pieces.push_back(input(sender, k));
      }
      return {pieces, 0};
    default: return {common_, 0};
  }
}

std::optional<Diagnostic> CollectiveCheck::first_wrong_value(const Array& found) const {
  std::vector<float> held(room_);
  const std::size_t bytes = held.size() * sizeof(float);
  const int columns = request_.grid.columns;
  for (std::int64_t pe = 0; pe < request_.grid.area(); ++pe) {
    const Coord at{static_cast<int>(pe % columns), static_cast<int>(pe / columns)};
    const auto [expected, first] = result_on(at);
    std::memcpy(held.data(), &found.bytes[pe * bytes], bytes);
    const auto [right, wrong] =
        std::mismatch(expected.begin(), expected.end(), held.begin() + first);
    if (right == expected.end()) continue;
    return error(Code{"collective-wrong"}, {},
                 "value {} on PE ({}, {}) is {}, but the {} should give {}", wrong - held.begin(),
                 at.x, at.y, double{*wrong}, to_string(request_.operation), *right);
  }
  return std::nullopt;
}

}  // namespace weft::commands
