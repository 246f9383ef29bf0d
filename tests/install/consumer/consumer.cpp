// Three sweeps of the bundled solver, from zero, through the public headers alone.
#include <iostream>
#include <weft/weft.hpp>

int main() {
  try {
    weft::Simulation simulation(weft::Program::from_text("include \"jacobi.paint\""));
    simulation.set("grid.f", 1.0);
    simulation.set("grid.params.maxit", 3);
    const weft::Result result = simulation.run();
    const weft::Array field = result.get_field("grid.u", {.columns = 4, .rows = 4});
    std::cout << to_string(result.status()) << ' ' << field.at(6 * 12 + 6) << '\n';
  } catch (const weft::Error& problem) {
    std::cerr << problem.what();
    return 1;
  }
}
