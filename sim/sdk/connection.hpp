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
struct Letter {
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

  /// None once the other end has gone, or has sent what is no letter.
  std::optional<Letter> receive() const;
  /// It is lost if the other end has gone.
  void send(const Letter& letter) const;

  // These two may be called while another thread receives.
  bool is_closed() const;
  void close() const;

 private:
  std::unique_ptr<Socket> socket_;
};

class Listener {
 public:
  /// Throws Error.
  explicit Listener(const std::filesystem::path& path);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  /// Null if no one has come in that time. A connection must not outlast its listener.
  std::unique_ptr<Connection> accept(std::chrono::milliseconds patience) const;

 private:
  struct Door;
  std::unique_ptr<Door> door_;
};

}  // namespace weft::sdk
