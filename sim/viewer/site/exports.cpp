// What page/worker.js calls. Bytes pass both ways through one buffer.
#include <emscripten/emscripten.h>
#include <fmt/core.h>

#include <new>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/error.hpp"
#include "commands/context.hpp"
#include "viewer/playground/playground.hpp"

namespace {

using weft::playground::Playground;

/// As in HTTP.
enum Status { ok = 200, refused = 400, no_route = 404, out_of_memory = 507 };

std::string buffer;

Status reply(Status status, std::string bytes) {
  buffer = std::move(bytes);
  return status;
}

Status answer(std::string_view name, std::string_view submission) {
  static const Playground playground(std::nullopt, {});
  const Playground::Route route = Playground::route(name);
  if (route == nullptr) return reply(no_route, fmt::format("There is no route `{}`.", name));
  return reply(ok, (playground.*route)(submission));
}

}  // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE char* buffer_data() { return buffer.data(); }
EMSCRIPTEN_KEEPALIVE std::size_t buffer_size() { return buffer.size(); }
EMSCRIPTEN_KEEPALIVE void resize_buffer(std::size_t size) { buffer.resize(size); }

/// Replaces the buffer, which holds a route's name and then a submission, by the answer.
EMSCRIPTEN_KEEPALIVE Status answer_buffer(std::size_t name_size) {
  const std::string_view request = buffer;
  constexpr const char* no_memory = "The run was ended for want of memory.";
  try {
    return answer(request.substr(0, name_size), request.substr(name_size));
  } catch (const weft::Error& problem) {
    return reply(refused, problem.what());
  } catch (const std::bad_alloc&) {
    return reply(out_of_memory, no_memory);
  } catch (const std::length_error&) {  // More than 32 bits can count.
    return reply(out_of_memory, no_memory);
  }
}
}
