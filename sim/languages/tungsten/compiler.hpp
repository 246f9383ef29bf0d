// From a `.w` source to a PE's code: lex, parse, check, lower, assign queues and memory, price.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "base/diagnostic.hpp"
#include "image/kernel.hpp"
#include "machine/machine_spec.hpp"
#include "sources/sources.hpp"

namespace weft::tungsten {

/// A kernel's text with its imports, parsed once and compiled for each set of params.
struct ParsedKernel;

/// Throws Error.
std::shared_ptr<const ParsedKernel> parse_kernel(const Source& source, const SourceSearch& search);

/// The names that a layout may bind, in order of declaration.
struct KernelInterface {
  struct Entry {
    std::string name;
    Span span;
    bool has_default = false;
  };
  std::vector<Entry> params;
  std::vector<Entry> sockets;
};
KernelInterface interface_of(const ParsedKernel& parsed);

struct ParamValue {
  std::string name;
  std::variant<std::int64_t, double> value;
  Span span;  ///< Where the layout gives it.
};

/// `params` holds every declared param that has no default, and nothing undeclared. Adds warnings
/// and notes to `diagnostics`. Throws Error, also for a kernel over the machine's budget.
/// `lenient` becomes Kernel::lenient.
Kernel compile_kernel(const ParsedKernel& parsed, const std::vector<ParamValue>& params,
                      const MachineSpec& machine, std::vector<Diagnostic>& diagnostics,
                      bool lenient = false);

}  // namespace weft::tungsten
