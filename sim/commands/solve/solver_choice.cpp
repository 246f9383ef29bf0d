#include <fmt/format.h>

#include <algorithm>

#include "commands/solve/solver_program.hpp"
#include "sources/sources.hpp"

namespace weft::commands {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 7> solver_layouts{
    "jacobi", "red_black", "fast", "with_shore", "centre", "corner", "strips"};

Source bundled_layout(std::string_view name) {
  return bundled_source(fmt::format("layouts/{}.paint", name));
}

/// A bare word names a bundled layout, unless it is a file.
Source named_layout(const fs::path& name, const SourceSearch& search) {
  if (name.has_extension() || name.has_parent_path() || is_ordinary_file(name)) {
    return search.read(name);
  }
  if (std::ranges::count(solver_layouts, name.string()) > 0) return bundled_layout(name.string());
  throw Error(
      error(Code{"solver-choice"}, {}, "`{}` is neither a file nor a bundled layout", name.string())
          .with_note(
              fmt::format("the solver's bundled layouts are {}", fmt::join(solver_layouts, ", "))));
}

bool is_red_black(host::Method method) {
  return method == host::Method::rbgs || method == host::Method::sor;
}

/// Conjugate gradients sit on the fabric as the lesson's Jacobi solver does.
bool can_do(std::string_view kernel, host::Method method) {
  if (kernel == "fast") return method == host::Method::jacobi;
  return (kernel == "red_black") == is_red_black(method);
}

[[noreturn]] void refuse(std::string message, std::string hint) {
  throw Error(error(Code{"solver-choice"}, {}, std::move(message)).with_note(std::move(hint)));
}

}  // namespace

Source choose_layout(const SolveRequest& request) {
  const bool jacobi = !is_red_black(request.method);
  const bool fast = request.style == KernelStyle::fast;
  if (fast && request.method != host::Method::jacobi) {
    refuse(fmt::format("the fast kernel does Jacobi sweeps, not {}", to_string(request.method)),
           "leave out --kernel or --method");
  }
  if (request.allreduce) {
    if (fast || request.layout) {
      refuse(fmt::format("{} has its own allreduce", fast ? "the fast kernel" : "a layout"),
             fmt::format("leave out --allreduce or {}", fast ? "--kernel" : "--layout"));
    }
    if (request.allreduce == Algorithm::in_router)
      return bundled_layout("collectives/in_router_solver");
    return bundled_layout(jacobi ? "collectives/jacobi" : "collectives/red_black");
  }
  if (request.layout) return named_layout(*request.layout, request.settings.search());
  if (fast) return bundled_layout("fast");
  return bundled_layout(jacobi ? "jacobi" : "red_black");
}

bool runs_bundled(const Image& image, std::string_view kernel) {
  const std::string name = fmt::format("{}kernels/{}.w", bundled_prefix, kernel);
  return std::ranges::any_of(image.kernels,
                             [&](const Kernel& k) { return k.source->name == name; });
}

Source kernel_in_place_of(std::string_view kernel, const SolveRequest& request) {
  if (!is_relaxation(request.method)) {
    kernel = request.method == host::Method::cg ? "cg" : "pipelined_cg";
  } else if (!request.rtol) {
    return nullptr;
  }
  return bundled_source(fmt::format("kernels/solvers/{}.w", kernel));
}

void check_choice(const SolveRequest& request, const Image& image) {
  for (const std::string_view kernel : solver_kernels) {
    if (!runs_bundled(image, kernel)) continue;
    if (!can_do(kernel, request.method)) {
      refuse(fmt::format("the layout runs {}.w, which cannot do the method {}", kernel,
                         to_string(request.method)),
             "the layout red_black goes with --method rbgs or sor, and the others with jacobi; the "
             "layout jacobi also goes with conjugate gradients");
    }
    if (request.style && (kernel == "fast") != (request.style == KernelStyle::fast)) {
      refuse(fmt::format("the layout runs {}.w, which is not the kernel asked for", kernel),
             "a layout names its kernel, so leave out --kernel or --layout");
    }
  }
}

}  // namespace weft::commands
