#include "viewer/serve/server.hpp"

// Boost 1.74's Asio uses std::exchange without including this.
#include <utility>
//
#include <fmt/core.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <memory>

#include "base/diagnostic.hpp"
#include "sources/sources.hpp"
#include "viewer/serve/child.hpp"

namespace weft::serve {

extern const std::string_view back_end_script;  // embed.cmake defines it.

namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Tcp = asio::ip::tcp;
using Problem = boost::system::error_code;

/// How long a client may take over its request, or over reading the answer.
constexpr std::chrono::seconds patience{30};
constexpr std::chrono::milliseconds stop_check_interval{100};
constexpr std::string_view bundled_route = "/bundled/";

/// A browser sends the cookies of every program that has served on this computer, whatever its
/// port.
constexpr std::uint32_t max_header_bytes = 1 << 20;

struct Site {
  Playground playground;
  std::chrono::seconds run_time{};
  int runs = 0;
};

/// A foreign name that resolves to this computer would let its pages read ours. Any port will do,
/// since a tunnel may change it.
bool is_local(std::string_view host) {
  const std::string_view name = host.substr(0, host.find(':'));
  return name == "127.0.0.1" || name == "localhost";
}

std::string page_of(const Playground& playground) {
  return playground.page({back_end_script, "serverBackEnd"});
}

/// One request and its answer.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(asio::io_context& context, Tcp::socket socket, Site& site)
      : site_(site), socket_(std::move(socket)), timer_(context), output_(context) {}

  void start() {
    close_after(patience);
    parser_.header_limit(max_header_bytes);
    parser_.body_limit(max_request_bytes);
    // The header comes first, since Beast overlooks the limit on a body that it reads with it.
    http::async_read_header(socket_, buffer_, parser_, then(&Exchange::on_header));
  }

 private:
  using Step = void (Exchange::*)(const Problem&);

  std::function<void(const Problem&, std::size_t)> then(Step step) {
    return [self = shared_from_this(), step](const Problem& problem, std::size_t) {
      ((*self).*step)(problem);
    };
  }

  void on_header(const Problem& problem) {
    if (problem || parser_.is_done()) return on_request(problem);
    http::async_read(socket_, buffer_, parser_, then(&Exchange::on_request));
  }

  void on_request(const Problem& problem) {
    if (problem == http::error::body_limit) {
      return reply(http::status::payload_too_large,
                   fmt::format("The sources may have {} bytes in all.", max_request_bytes));
    }
    if (problem) return reply(http::status::bad_request, "This is not an HTTP request.");
    const auto& request = parser_.get();
    const std::string host(request[http::field::host]);
    const std::string origin(request[http::field::origin]);
    const bool is_get = request.method() == http::verb::get;
    if (!is_local(host) || (origin != "http://" + host && !(is_get && origin.empty()))) {
      return reply(http::status::forbidden, "Only the playground's own page may ask this.");
    }
    const std::string target(request.target().substr(0, request.target().find('?')));
    if (is_get) return get(target);
    if (request.method() == http::verb::post && target.starts_with('/')) {
      if (const auto route = Playground::route(target.substr(1))) return start_run(route);
    }
    reply(http::status::not_found, "There is no such page.");
  }

  void get(std::string_view target) {
    if (target == "/") return send_page();
    if (target.starts_with(bundled_route)) {
      if (const auto bytes = bundled_bytes(target.substr(bundled_route.size()))) {
        return reply(http::status::ok, std::string(*bytes), "application/octet-stream");
      }
    }
    reply(http::status::not_found, "There is no such page.");
  }

  void send_page() {
    try {
      site_.playground.reload();
      reply(http::status::ok, page_of(site_.playground), "text/html; charset=utf-8");
    } catch (const Error& problem) {
      reply(http::status::internal_server_error, problem.what());
    }
  }

  void start_run(Playground::Route work) {
    if (site_.runs >= max_runs_at_once) {
      return reply(http::status::too_many_requests,
                   fmt::format("{} programs are running already; try again.", site_.runs));
    }
    try {
      child_.emplace(Child::Limits{max_run_bytes, 2 * site_.run_time},
                     [this, work] { return (site_.playground.*work)(parser_.get().body()); });
    } catch (const std::system_error& problem) {
      return reply(http::status::service_unavailable,
                   fmt::format("The run could not start: {}.", problem.what()));
    }
    ++site_.runs;
    output_.assign(child_->take_output());
    asio::async_read(output_, asio::dynamic_buffer(result_), then(&Exchange::on_result));
    timer_.expires_after(site_.run_time);
    timer_.async_wait([self = shared_from_this()](const Problem& cancelled) {
      if (!cancelled) self->on_time_limit();
    });
    await_hang_up({});
  }

  void on_result(const Problem& /*end_of_pipe*/) {
    if (!child_) return;
    const bool whole = child_->succeeded();
    end_run();
    if (whole) return reply(http::status::ok, std::move(result_), "application/json");
    reply(http::status::internal_server_error, "The run was ended, perhaps for want of memory.");
  }

  void on_time_limit() {
    if (!child_) return;
    end_run();
    reply(http::status::service_unavailable,
          fmt::format("The run was stopped after {} s. `weft run` has no such limit.",
                      site_.run_time.count()));
  }

  void end_run() {
    if (!child_) return;
    child_.reset();
    output_.close();
    --site_.runs;
  }

  void reply(http::status status, std::string body,
             const char* type = "text/plain; charset=utf-8") {
    response_.result(status);
    response_.set(http::field::content_type, type);
    response_.set(http::field::cache_control, "no-store");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.set("X-Frame-Options", "DENY");
    response_.keep_alive(false);
    response_.body() = std::move(body);
    response_.prepare_payload();
    close_after(patience);
    http::async_write(socket_, response_, then(&Exchange::on_replied));
  }

  void on_replied(const Problem& problem) {
    Problem ignored;
    std::ignore = socket_.shutdown(Tcp::socket::shutdown_send, ignored);
    await_hang_up(problem);
  }

  /// Drops what the client still sends, which would otherwise reset the connection before it has
  /// read a refusal. Hanging up is also how it cancels a run.
  void await_hang_up(const Problem& problem) {
    if (problem) return close();
    socket_.async_read_some(asio::buffer(dropped_), then(&Exchange::await_hang_up));
  }

  void close_after(std::chrono::seconds time) {
    timer_.expires_after(time);
    timer_.async_wait([self = shared_from_this()](const Problem& cancelled) {
      if (!cancelled) self->close();
    });
  }

  void close() {
    end_run();
    timer_.cancel();
    Problem ignored;
    std::ignore = socket_.close(ignored);
  }

  Site& site_;
  Tcp::socket socket_;
  asio::steady_timer timer_;
  boost::beast::flat_buffer buffer_;
  http::request_parser<http::string_body> parser_;
  http::response<http::string_body> response_;
  std::array<char, 4096> dropped_{};
  std::optional<Child> child_;
  asio::posix::stream_descriptor output_;
  std::string result_;
};

void accept_each(asio::io_context& context, Tcp::acceptor& acceptor, Site& site) {
  acceptor.async_accept([&](const Problem& problem, Tcp::socket socket) {
    if (!problem) std::make_shared<Exchange>(context, std::move(socket), site)->start();
    accept_each(context, acceptor, site);
  });
}

Tcp::acceptor listen_on(asio::io_context& context, std::uint16_t port) {
  try {
    return {context, Tcp::endpoint(asio::ip::address_v4::loopback(), port)};
  } catch (const boost::system::system_error& problem) {
    fail(Code{"cannot-serve"}, {}, "cannot listen on port {}: {}; --port picks another", port,
         problem.code().message());
  }
}

}  // namespace

void serve(Playground playground, const ServerOptions& options) {
  std::ignore = page_of(playground);  // Better to fail now than in the browser.
  Site site{std::move(playground), options.run_time};
  asio::io_context context;
  Tcp::acceptor acceptor = listen_on(context, options.port);
  accept_each(context, acceptor, site);
  options.listening(acceptor.local_endpoint().port());
  while (options.stop == nullptr || !*options.stop) context.run_for(stop_check_interval);
}

}  // namespace weft::serve
