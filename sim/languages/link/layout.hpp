// What a front end hands to the linker: one region, and what the marks on it stand for. Spans,
// names and patterns are pointers into the front end's own data, which must outlive the layout.
#pragma once

#include <map>

#include "languages/link/color_table.hpp"
#include "languages/link/region.hpp"

namespace weft::linking {

struct RouteMark {
  const Span* span = nullptr;
  ColorId color{};
  const RoutePattern* route = nullptr;

  std::uint64_t hash() const { return hash_of(span, color, route); }
  friend bool operator==(const RouteMark&, const RouteMark&) = default;
};

/// The routers forward packets on the first color of a bank, and its others are set aside.
struct PacketMark {
  const Span* span = nullptr;
  std::int64_t bank = 0;  ///< Not negative.

  std::uint64_t hash() const { return hash_of(span, bank); }
  friend bool operator==(const PacketMark&, const PacketMark&) = default;
};

/// The PEs' cores are ends for a transport, on one color.
struct TerminalMark {
  const Span* span = nullptr;
  const std::string* name = nullptr;
  ColorId color{};
  std::int64_t count = 0;  ///< Of the PEs, as the layout declares it.

  std::uint64_t hash() const { return hash_of(span, name, color, count); }
  friend bool operator==(const TerminalMark&, const TerminalMark&) = default;
};

/// Joins two terminals, each called "region.terminal", wherever they come to lie.
struct TransportMark {
  const Span* span = nullptr;
  const std::string* from = nullptr;
  const std::string* to = nullptr;

  std::uint64_t hash() const { return hash_of(span, from, to); }
  friend bool operator==(const TransportMark&, const TransportMark&) = default;
};

/// A code mark has only its index here. The front end's KernelProvider knows what that stands for.
struct Layout {
  Region whole;  ///< It has PEs.
  Span span;     ///< Where the source gives `whole`.
  Regions regions;
  ColorTable colors;
  Interner<RouteMark> routes;
  Interner<const std::string*> names;
  Interner<PacketMark> packets;
  Interner<TerminalMark> terminals;
  Interner<TransportMark> transports;
};

/// What a code mark comes to.
struct BoundKernel {
  int kernel = -1;                     ///< Indexes CompiledCode::kernels.
  std::vector<ColorId> socket_colors;  ///< For each of the kernel's sockets.
  Span span;
};

struct CompiledCode {
  std::vector<Kernel> kernels;
  std::map<std::uint32_t, BoundKernel> of_mark;
  std::vector<Diagnostic> diagnostics;  ///< Warnings and notes.
};

/// A front end's compiler. The linker asks it only about the code marks that end up on the fabric.
class KernelProvider {
 public:
  virtual ~KernelProvider() = default;
  /// The colors that the mark gives to its kernel. Each gets a number, even if it has no route.
  virtual std::vector<ColorId> colors_of(std::uint32_t mark) const = 0;
  /// Called once. Marks with equal code should share a kernel. Throws Error.
  virtual CompiledCode compile(std::span<const std::uint32_t> marks) = 0;
};

}  // namespace weft::linking
