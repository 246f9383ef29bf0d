// weft roofline
#include "commands/roofline/roofline_report.hpp"
#include "commands/shared/options.hpp"
#include "commands/shared/poisson/poisson_options.hpp"

namespace weft::commands {
namespace {

/// Calls `read` on each item of an option that may be repeated, and may hold commas.
template <class Item, class Read>
void read_list(const Arguments& arguments, const std::string& option, std::vector<Item>& items,
               Read read) {
  if (arguments.has(option)) items.clear();
  for (const std::string& list : arguments.all(option)) {
    for (const std::string& item : split(list, ","))
      items.push_back(read(Arguments{{{option, {item}}}}));
  }
}

Answer roofline(const Arguments& arguments, const Context& context) {
  host::RooflineRequest request{.interrupt = context.stop};
  read_list(arguments, "--size", request.sizes,
            [](const Arguments& item) { return read_size(item).value_or(host::Size{}); });
  read_list(arguments, "--method", request.methods,
            [](const Arguments& item) { return read_method(item, relaxation_methods); });
  read_list(arguments, "--threads", request.threads, read_threads);
  request.precision = read_precision(arguments, request.precision);
  request.seconds = arguments.number("--seconds").value_or(request.seconds);
  if (!arguments.has("--plot") && !arguments.has("--scaling"))
    refuse_options(arguments, plot_options(), "without --plot or --scaling");
  const PlotLook look = read_plot_look(arguments);

  const host::Roofline measured = host::measure_roofline(request);
  Answer answer{measured.interrupted ? ExitCode::interrupted : ExitCode::finished,
                roofline_report(measured)};
  if (measured.interrupted) return answer;
  if (const auto file = arguments.text("--plot")) {
    answer.files.push_back(drawn_file(*file, draw_roofline(measured, look), answer.report));
  }
  if (const auto file = arguments.text("--scaling")) {
    answer.files.push_back(drawn_file(*file, draw_scaling(measured, look), answer.report));
  }
  return answer;
}

}  // namespace

Command roofline_command() {
  const Options own{
      repeated({"--size", "SIZE,...", "The fields (512x512,2048x2048,8192x8192)"}),
      repeated({"--method", "M,...", "Any of jacobi, rbgs and sor (jacobi)"}),
      {"--precision", "f32|f64", "Of the fields and of the peak rate (f64)"},
      repeated({"--threads", "N,...", "Thread counts (1, 2, 4 and so on, up to the cores)"}),
      {"--seconds", "X", "About how long each measurement takes (0.3)"},
      {"--plot", "FILE", "Draw the roofline, as .svg, .pdf or .png", FileUse::picture},
      {"--scaling", "FILE", "Draw the rates against the threads", FileUse::picture}};
  return {
      .name = "roofline",
      .summary = "Measure this computer's limits, and run the host solver beside what they predict",
      .example = "weft roofline --plot roofline.svg --scaling scaling.svg",
      .options = join({own, plot_options()}),
      .run = roofline};
}

}  // namespace weft::commands
