// What `weft roofline` says and draws.
#pragma once

#include <string>

#include "commands/report.hpp"
#include "commands/shared/plot_options.hpp"
#include "host/roofline.hpp"

namespace weft::commands {

Report roofline_report(const host::Roofline& roofline);

/// Flops a second against intensity, under the roofs, with a panel for each thread count.
Drawing draw_roofline(const host::Roofline& roofline, const PlotLook& look);
/// Point updates a second against threads, with a panel for each size.
Drawing draw_scaling(const host::Roofline& roofline, const PlotLook& look);

/// "AMD EPYC, 2 cores, AVX2, f64"
std::string computer_text(const host::Roofline& roofline);

}  // namespace weft::commands
