// Answers one tool. Each envelope names its `request`:
//
//     compile   the flags of `cslc`              the build, the kernels' files, and what to print
//     open      a build, and its folder          its size, its offset and its exports
//     run       where the logs go
//     call      one HostCall                     its number; after a wait, the words that have come
//     stop      the last wait                    the same
//     attach    a folder                         as for `open`, if that has run of late
//     peek      a symbol, and a rectangle        the words that lie there
//
// A request that is refused gets `refused`, and one during which the run fails gets `failed`.
#pragma once

#include "sdk/hub.hpp"

namespace weft::sdk {

/// Until the connection closes. A run that is then still going is ended.
void serve_client(const Connection& connection, Hub& hub);

}  // namespace weft::sdk
