// The threads of the native solver. They are OpenMP's, which no other file knows.
#pragma once

#include <functional>

namespace weft::host {

/// One for each core that this process may use.
int default_threads();

/// Calls `work` with each number below `threads`, all at once, and waits for them. A number stays
/// with its thread from call to call, and so with the memory that the thread touched first.
void on_each_thread(int threads, const std::function<void(int)>& work);

}  // namespace weft::host
