// A dead end, in the user's words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/hang/waits.hpp"

namespace weft::analysis {

/// Follows the name of the PE. It names no other, so that like dead ends read the same.
std::string what_went_wrong(const LiveFabric& fabric, const DeadEnd& end);

/// Further lines: what is held up there, and whether anything could still mend it.
std::vector<std::string> particulars(const LiveFabric& fabric, const DeadEnd& end,
                                     const std::optional<Mender>& mender);

/// Follows the name of the sender: "promised PE (2, 0) 3 words in a header on …, and sent 1".
std::string name_half_packet(const Image& image, const PacketState& packet);

inline constexpr std::string_view false_header_hint =
    "if it meant no such header, that is left-over data: the packet before had more words than it "
    "promised";

}  // namespace weft::analysis
