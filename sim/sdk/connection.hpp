// The socket between the tools and Weft. tools/python/cerebras/_weft/link.py is its other end.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "output/json.hpp"

namespace weft::sdk {

using output::Json;

/// It travels as the lengths of its two parts, in 64 bits each, and then the parts.
struct Envelope {
  Json head = Json::object();
  std::string body;  ///< Bulk, such as the words of an array.
};

class Connection {
 public:
  struct Socket;
  explicit Connection(std::unique_ptr<Socket> socket);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// None once the other end has gone, or has sent what is no envelope.
  std::optional<Envelope> receive() const;
  /// It is lost if the other end has gone.
  void send(const Envelope& envelope) const;

  // These two may be called while another thread receives.
  bool is_closed() const;
  void close() const;

 private:
  std::unique_ptr<Socket> socket_;
};

class Acceptor {
 public:
  /// Throws Error.
  explicit Acceptor(const std::filesystem::path& path);
  Acceptor(const Acceptor&) = delete;
  Acceptor& operator=(const Acceptor&) = delete;
  ~Acceptor();

  /// Null if no one has come in that time. A connection must not outlast its acceptor.
  std::unique_ptr<Connection> accept(std::chrono::milliseconds patience) const;

 private:
  struct Door;
  std::unique_ptr<Door> door_;
};

}  // namespace weft::sdk
