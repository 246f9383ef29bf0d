// weft host and weft roofline
#include <algorithm>
#include <array>

#include "arrays/array_files.hpp"
#include "cli/poisson_options.hpp"
#include "cli/shared_options.hpp"
#include "report/host_report.hpp"
#include "report/roofline_report.hpp"

namespace weft::cli {
namespace {

std::optional<host::Size> read_size(const Arguments& arguments) {
  const std::vector<int> sides =
      arguments.dimensions("--size", 1, 3, "NXxNY or NXxNYxNZ such as 512x256, each from 1");
  if (sides.empty()) return std::nullopt;
  if (sides.size() == 3) return host::Size{sides[0], sides[1], sides[2]};
  return host::Size{sides.front(), sides.back()};
}

host::Precision read_precision(const Arguments& arguments, host::Precision otherwise) {
  const std::array names{to_string(host::Precision::f32), to_string(host::Precision::f64)};
  return arguments.choice<host::Precision>("--precision", names).value_or(otherwise);
}

study::HostRequest read_request(const Arguments& arguments) {
  study::HostRequest request{.size = read_size(arguments)};
  if (const auto start = arguments.text("--u0")) request.start = study::parse_data(*start);
  if (const auto source = arguments.text("--f")) request.source = study::parse_data(*source);
  host::Problem& settings = request.settings;
  settings.method = read_method(arguments);
  settings.omega = arguments.number("--omega");
  settings.precision = read_precision(arguments, settings.precision);
  if (const auto tol2 = arguments.number("--tol2")) settings.tol2 = tol2;
  settings.maxit = arguments.integer("--maxit", 0, most_sweeps).value_or(settings.maxit);
  settings.check_every = read_check_every(arguments);
  settings.plain = arguments.has("--plain");
  settings.threads = read_threads(arguments);
  return request;
}

Answer solve_on_host(const Arguments& arguments, Console& console) {
  study::HostRequest request = read_request(arguments);
  request.settings.interrupt = console.stop_request();
  const study::HostResult result = study::solve_on_host(request);
  Answer answer{.report = report::host_report(result)};
  if (result.solution.stop == host::Stop::interrupted) {
    answer.exit_code = ExitCode::interrupted;
  } else if (const auto out = arguments.text("--out")) {
    answer.files.push_back({*out, format_array(result.field(), array_format(*out))});
  }
  if (result.solution.stop == host::Stop::diverged) answer.exit_code = ExitCode::differs;
  return answer;
}

/// Calls `read` on each item of an option that may be repeated, and may hold commas.
template <class Item, class Read>
void read_list(const Arguments& arguments, const std::string& option, std::vector<Item>& items,
               Read read) {
  if (arguments.has(option)) items.clear();
  for (const std::string& list : arguments.all(option)) {
    for (std::size_t start = 0; start <= list.size();) {
      const std::size_t end = std::min(list.find(',', start), list.size());
      items.push_back(read(Arguments{{{option, {list.substr(start, end - start)}}}}));
      start = end + 1;
    }
  }
}

Answer roofline(const Arguments& arguments, Console& console) {
  host::RooflineRequest request{.interrupt = console.stop_request()};
  read_list(arguments, "--size", request.sizes,
            [](const Arguments& item) { return read_size(item).value_or(host::Size{}); });
  read_list(arguments, "--method", request.methods, read_method);
  read_list(arguments, "--threads", request.threads, read_threads);
  request.precision = read_precision(arguments, request.precision);
  request.seconds = arguments.number("--seconds").value_or(request.seconds);

  const host::Roofline measured = host::measure_roofline(request);
  Answer answer{measured.interrupted ? ExitCode::interrupted : ExitCode::finished,
                report::roofline_report(measured)};
  if (measured.interrupted) return answer;
  if (const auto file = arguments.text("--plot")) {
    answer.files.push_back({*file, report::roofline_svg(measured)});
  }
  if (const auto file = arguments.text("--scaling")) {
    answer.files.push_back({*file, report::scaling_svg(measured)});
  }
  return answer;
}

}  // namespace

Command host_command() {
  const Options own{
      {"--size", "NXxNY[xNZ]", "Columns, rows and planes (512x512, or as in a file)"},
      {"--precision", "f32|f64", "Of the field and its arithmetic (f32)"},
      {"--plain", "", "Use the textbook loop: slower, with the same answer"},
      threads_option,
  };
  return {
      .name = "host",
      .summary = "Solve a Poisson problem natively, on this computer",
      .example = "weft host --size 1024x1024 --method sor --precision f64 --tol2 1e-6 --maxit 1e5",
      .options = join({own, poisson_options()}),
      .run = solve_on_host};
}

Command roofline_command() {
  return {
      .name = "roofline",
      .summary = "Measure this computer's limits, and run the host solver beside what they predict",
      .example = "weft roofline --plot roofline.svg --scaling scaling.svg",
      .options =
          {{"--size", "SIZE,...", "The fields (512x512,2048x2048,8192x8192)", true},
           {"--method", "M,...", "Any of jacobi, rbgs and sor (jacobi)", true},
           {"--precision", "f32|f64", "Of the fields and of the peak rate (f64)"},
           {"--threads", "N,...", "Thread counts (1, 2, 4 and so on, up to the cores)", true},
           {"--seconds", "X", "About how long each measurement takes (0.3)"},
           {.name = "--plot", .value = "FILE.svg", .help = "Draw the roofline", .output = true},
           {.name = "--scaling",
            .value = "FILE.svg",
            .help = "Draw the rates against the threads",
            .output = true}},
      .run = roofline};
}

}  // namespace weft::cli
