// Prints the site's page, given the script of its back end. publish.py runs it.
#include <iostream>
#include <iterator>
#include <string>

#include "base/error.hpp"
#include "commands/context.hpp"
#include "viewer/playground/playground.hpp"

int main() {
  const std::string script(std::istreambuf_iterator<char>(std::cin), {});
  try {
    const weft::playground::Playground playground(std::nullopt, {});
    std::cout << playground.page({script, "siteBackEnd"}) << std::flush;
  } catch (const weft::Error& problem) {
    std::cerr << problem.what() << '\n';
    return 1;
  }
  return std::cout ? 0 : 1;
}
