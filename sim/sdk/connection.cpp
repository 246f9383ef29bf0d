#include "sdk/connection.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <span>

#include "base/computer.hpp"
#include "base/diagnostic.hpp"

namespace weft::sdk {
namespace {

using Lengths = std::array<std::uint64_t, 2>;

/// Calls `step` until it has moved all the bytes. Returns false if the socket fails first.
template <class Byte, std::size_t extent, class Step>
bool move_all(std::span<Byte, extent> all, const Step& step) {
  std::span<Byte> bytes = all;
  while (!bytes.empty()) {
    const ssize_t moved = step(bytes.data(), bytes.size());
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    bytes = bytes.subspan(moved);
  }
  return true;
}

}  // namespace

Connection::~Connection() { ::close(socket_); }

std::optional<Letter> Connection::receive() const {
  const auto fill = [&](auto& storage) {
    return move_all(std::as_writable_bytes(std::span(storage)),
                    [&](void* to, std::size_t size) { return ::recv(socket_, to, size, 0); });
  };
  static const std::uint64_t most = usable_memory();
  Lengths lengths{};
  if (!fill(lengths) || lengths[0] > most || lengths[1] > most) return std::nullopt;
  std::string head(lengths[0], '\0');
  Letter letter{.body = std::string(lengths[1], '\0')};
  if (!fill(head) || !fill(letter.body)) return std::nullopt;
  letter.head = Json::parse(head, nullptr, false);
  if (!letter.head.is_object()) return std::nullopt;
  return letter;
}

void Connection::send(const Letter& letter) const {
  const auto drain = [&](const auto& storage) {
    return move_all(std::as_bytes(std::span(storage)), [&](const void* from, std::size_t size) {
      return ::send(socket_, from, size, MSG_NOSIGNAL);
    });
  };
  const std::string head = output::compact_text(letter.head);
  if (drain(Lengths{head.size(), letter.body.size()}) && drain(head)) drain(letter.body);
}

bool Connection::is_closed() const {
  pollfd watched{.fd = socket_, .events = POLLRDHUP};
  return ::poll(&watched, 1, 0) > 0;
}

void Connection::close() const { ::shutdown(socket_, SHUT_RDWR); }

Listener::Listener(const std::filesystem::path& path)
    : socket_(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.native().copy(address.sun_path, sizeof address.sun_path - 1);
  if (socket_ >= 0 && ::bind(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 &&
      ::listen(socket_, SOMAXCONN) == 0)
    return;
  const int cause = errno;
  ::close(socket_);
  fail(Code{"cannot-write"}, {}, "cannot make the socket `{}`: {}", path.string(),
       std::strerror(cause));
}

Listener::~Listener() { ::close(socket_); }

std::unique_ptr<Connection> Listener::accept(std::chrono::milliseconds patience) const {
  pollfd watched{.fd = socket_, .events = POLLIN};
  if (::poll(&watched, 1, static_cast<int>(patience.count())) <= 0) return nullptr;
  const int accepted = ::accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC);
  return accepted < 0 ? nullptr : std::make_unique<Connection>(accepted);
}

}  // namespace weft::sdk
