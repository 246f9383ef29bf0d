#include "sdk/connection.hpp"

// Boost 1.74's Asio uses std::exchange without including this.
#include <utility>
//
#include <fcntl.h>
#include <poll.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>

#include "base/computer.hpp"
#include "base/diagnostic.hpp"

namespace weft::sdk {
namespace {

namespace asio = boost::asio;
using Local = asio::local::stream_protocol;
using Lengths = std::array<std::uint64_t, 2>;

}  // namespace

struct Connection::Socket {
  Local::socket stream;
};

Connection::Connection(std::unique_ptr<Socket> socket) : socket_(std::move(socket)) {}
Connection::~Connection() = default;

std::optional<Envelope> Connection::receive() const try {
  static const std::uint64_t most = usable_memory();
  Lengths lengths{};
  asio::read(socket_->stream, asio::buffer(lengths));
  if (lengths[0] > most || lengths[1] > most) return std::nullopt;
  std::string head(lengths[0], '\0');
  Envelope envelope{.body = std::string(lengths[1], '\0')};
  asio::read(socket_->stream, std::array{asio::buffer(head), asio::buffer(envelope.body)});
  envelope.head = Json::parse(head, nullptr, false);
  if (!envelope.head.is_object()) return std::nullopt;
  return envelope;
} catch (const boost::system::system_error&) {
  return std::nullopt;
}

void Connection::send(const Envelope& envelope) const {
  const std::string head = output::compact_text(envelope.head);
  const Lengths lengths{head.size(), envelope.body.size()};
  boost::system::error_code ignored;
  asio::write(socket_->stream,
              std::array{asio::buffer(lengths), asio::buffer(head), asio::buffer(envelope.body)},
              ignored);
}

bool Connection::is_closed() const {
  pollfd watched{.fd = socket_->stream.native_handle(), .events = POLLRDHUP};
  return ::poll(&watched, 1, 0) > 0;
}

void Connection::close() const {
  boost::system::error_code ignored;
  socket_->stream.shutdown(Local::socket::shutdown_both, ignored);
}

struct Acceptor::Door {
  explicit Door(const std::filesystem::path& path) : acceptor(context, path.native()) {
    ::fcntl(acceptor.native_handle(), F_SETFD, FD_CLOEXEC);
  }

  asio::io_context context;
  Local::acceptor acceptor;
};

Acceptor::Acceptor(const std::filesystem::path& path) try : door_(std::make_unique<Door>(path)) {
} catch (const boost::system::system_error& problem) {
  fail(Code{"cannot-write"}, {}, "cannot make the socket `{}`: {}", path.string(),
       problem.code().message());
}

Acceptor::~Acceptor() = default;

std::unique_ptr<Connection> Acceptor::accept(std::chrono::milliseconds patience) const {
  std::unique_ptr<Connection> connection;
  door_->acceptor.async_accept([&](boost::system::error_code problem, Local::socket stream) {
    if (!problem)
      connection = std::make_unique<Connection>(
          std::make_unique<Connection::Socket>(Connection::Socket{std::move(stream)}));
  });
  door_->context.restart();
  door_->context.run_for(patience);
  door_->acceptor.cancel();
  door_->context.run();
  return connection;
}

}  // namespace weft::sdk
