#include "commands/collective/collective.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <random>

#include "api/internal.hpp"
#include "base/computer.hpp"

namespace weft::commands {
namespace {

constexpr std::string_view values_symbol = "grid.values";
constexpr std::int64_t largest_exact_f32 = 1 << 24;

/// The inputs as numbers and as an Array, or the PEs' memories and the outputs.
constexpr int copies_of_the_values = 3;

void check_host_memory(const CollectiveRequest& request) {
  const double bytes = static_cast<double>(request.grid.area()) * request.length * sizeof(float) *
                       copies_of_the_values;
  const auto usable = static_cast<double>(usable_memory());
  if (bytes <= usable) return;
  fail(Code{"fabric-memory"}, {},
       "{} values on each of {}x{} PEs need {} of memory, and this computer has {}", request.length,
       request.grid.columns, request.grid.rows, format_bytes(bytes), format_bytes(usable));
}

/// Positive whole numbers, PE by PE, so small that a sum over all PEs is exact in any order. So a
/// value that is lost or counted twice always shows. They are all distinct if there are enough such
/// numbers, and otherwise seeded random ones.
std::vector<float> make_inputs(const CollectiveRequest& request) {
  const std::int64_t count = request.grid.area() * request.length;
  const auto most = static_cast<std::uint32_t>(
      std::max<std::int64_t>(largest_exact_f32 / request.grid.area(), 1));
  std::mt19937 random(request.length);
  std::vector<float> inputs(count);
  for (std::int64_t index = 0; index < count; ++index) {
    const std::int64_t drawn = count <= most ? index : static_cast<std::uint32_t>(random()) % most;
    inputs[index] = static_cast<float>(drawn + 1);
  }
  return inputs;
}

/// The root's vector, or the sum of all.
std::vector<float> expected_from(const std::vector<float>& inputs,
                                 const CollectiveRequest& request) {
  std::vector<float> expected(inputs.begin(), inputs.begin() + request.length);
  if (request.operation == Operation::broadcast) return expected;
  for (auto next = inputs.begin() + request.length; next != inputs.end(); next += request.length)
    std::transform(expected.begin(), expected.end(), next, expected.begin(), std::plus{});
  return expected;
}

/// Gives what the result should be.
std::vector<float> load_inputs(Simulation& simulation, const CollectiveRequest& request) {
  const std::vector<float> inputs = make_inputs(request);
  const auto size = [](int count) { return static_cast<std::size_t>(count); };
  const Shape shape{size(request.grid.rows), size(request.grid.columns), size(request.length)};
  simulation.set(values_symbol, Array::of(inputs, shape));
  return expected_from(inputs, request);
}

std::optional<Diagnostic> first_wrong_value(const Array& found, const std::vector<float>& expected,
                                            const CollectiveRequest& request) {
  const std::int64_t holders = request.operation == Operation::reduce ? 1 : request.grid.area();
  std::vector<float> held(expected.size());
  const std::size_t bytes = held.size() * sizeof(float);
  for (std::int64_t pe = 0; pe < holders; ++pe) {
    std::memcpy(held.data(), &found.bytes[pe * bytes], bytes);
    const auto [wrong, right] = std::ranges::mismatch(held, expected);
    if (wrong == held.end()) continue;
    return error(Code{"collective-wrong"}, {},
                 "value {} on PE ({}, {}) is {}, but the {} should give {}", wrong - held.begin(),
                 pe % request.grid.columns, pe / request.grid.columns, double{*wrong},
                 to_string(request.operation), *right);
  }
  return std::nullopt;
}

}  // namespace

CollectiveResult run_collective(const CollectiveRequest& request) {
  const Program program = compile_collective(request);
  check_host_memory(request);
  Simulation simulation(program);
  const std::vector<float> expected = load_inputs(simulation, request);

  Run run = run_job(std::move(simulation), request.settings);
  CollectiveResult result{.run = std::move(run.summary),
                          .model = model_of(request, image_of(program).machine)};
  if (result.run.status != Status::finished) return result;

  // Every PE starts at cycle 0. The run itself may last longer, while a reset is on its way.
  for (const Phase& phase : result.run.phases) {
    result.cycles = std::max(result.cycles, phase.total.max);
  }
  if (auto wrong = first_wrong_value(run.result.get(values_symbol), expected, request)) {
    result.run.add_difference(std::move(*wrong));
  }
  result.correct = !result.run.differs;
  return result;
}

}  // namespace weft::commands
