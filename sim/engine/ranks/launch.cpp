#include "engine/ranks/launch.hpp"

#include <charconv>

namespace weft::engine {

// One launcher may run inside another, as mpirun does in a Slurm job, and its tasks inherit the
// outer one's variables. So the innermost are asked first.
std::optional<Launch> find_launch(const Environment& environment) {
  const auto text = [&](const char* name) -> std::string_view {
    const char* value = environment(name);
    return value != nullptr ? value : "";
  };
  const auto number = [&](const char* name) -> std::optional<int> {
    const std::string_view digits = text(name);
    int value = -1;
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value >= 0 ? std::optional(value) : std::nullopt;
  };
  const auto counted = [&](const char* tasks, const char* rank) -> std::optional<Launch> {
    if (number(tasks) <= 1) return std::nullopt;
    return Launch{tasks, number(rank).value_or(0), number(tasks)};
  };

  if (number("OMPI_COMM_WORLD_SIZE"))
    return counted("OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK");
  if (number("PMI_SIZE")) return counted("PMI_SIZE", "PMI_RANK");
  if (const auto rank = number("PMI_ID"); rank && !text("PMI_PORT").empty())
    return Launch{"PMI_ID", *rank};  // Hydra, with -pmi-port.

  // SLURM_NTASKS is set for a whole job, in its batch script too; only srun makes a step. The shell
  // of salloc may be a step as well, but has a reserved id, which is beyond an int.
  const bool in_step =
      number("SLURM_STEP_NUM_TASKS") && (text("SLURM_STEP_ID").empty() || number("SLURM_STEP_ID"));
  const std::string_view pmix_job = text("PMIX_NAMESPACE");
  const bool by_srun = in_step && (pmix_job.empty() || pmix_job.starts_with("slurm."));
  if (by_srun) return counted("SLURM_STEP_NUM_TASKS", "SLURM_PROCID");
  if (const auto rank = number("PMIX_RANK")) return Launch{"PMIX_RANK", *rank};
  return std::nullopt;
}

}  // namespace weft::engine
