#include "sdk/client.hpp"

#include <new>

#include "api/internal.hpp"
#include "commands/report.hpp"
#include "sdk/host_calls.hpp"
#include "sdk/live_run.hpp"

namespace weft::sdk {
namespace {

template <class T>
void append_bytes(std::string& body, const std::vector<T>& values) {
  body.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

Json diagnostics_json(const std::vector<Diagnostic>& diagnostics) {
  return output::list_of(diagnostics, [](const Diagnostic& said) {
    return Json{
        {"severity", to_string(said.severity)}, {"message", said.message}, {"text", render(said)}};
  });
}

class Client {
 public:
  Client(const Connection& connection, Hub& hub) : connection_(connection), hub_(hub) {}

  Envelope answer(Envelope request) try {
    static const std::map<std::string, Envelope (Client::*)(Envelope&)> handlers{
        {"compile", &Client::compile}, {"open", &Client::open}, {"run", &Client::run},
        {"call", &Client::call},       {"stop", &Client::stop}, {"attach", &Client::attach},
        {"peek", &Client::peek}};
    return (this->*handlers.at(request.head.at("request").get<std::string>()))(request);
  } catch (const Error& problem) {
    return refusal(problem);
  } catch (const std::bad_alloc&) {
    return refusal(Error(commands::out_of_memory()));
  } catch (const std::exception& problem) {
    return refusal(Error(error(Code{"host-call"}, {}, "Weft cannot do that: {}", problem.what())));
  }

  /// The tool has gone without a stop(). One that never waited for anything has run nothing.
  void leave() {
    if (!live_) return;
    live_->tell_dropped_calls();
    if (!has_waited_) return;
    live_->run_on_alone();
    end(false);
  }

 private:
  Envelope refusal(const Error& problem) {
    hub_.note_refusal(problem);
    return {Json{{"refused", diagnostics_json(problem.diagnostics())}}};
  }

  const Image& image() const {
    if (!build_) fail(Code{"host-call"}, {}, "no program is open");
    return image_of(build_->program);
  }

  LiveRun& live() {
    if (!live_) fail(Code{"host-call"}, {}, "the program is not running");
    return *live_;
  }

  Envelope compile(Envelope& request) {
    build_ = hub_.build(request.head.at("flags"));
    hub_.note(image().diagnostics);
    return {Json{{"diagnostics", diagnostics_json(image().diagnostics)},
                 {"prints", image().layout_prints},
                 {"kernels", kernel_files(image())}},
            build_->text};
  }

  Envelope open(Envelope& request) {
    folder_ = request.head.at("folder").get<std::string>();
    build_ = hub_.open(std::move(request.body));
    return description();
  }

  Envelope attach(Envelope& request) {
    const auto latest = hub_.latest_run_of(request.head.at("folder").get<std::string>());
    if (!latest) {
      fail(Code{"host-call"}, {},
           "that is not among the last {} folders that this `weft sdk` has run", Hub::kept_folders);
    }
    ended_ = latest;
    build_ = latest->build;
    return description();
  }

  Envelope description() const {
    const auto [x, y] = build_->fabric_offset;
    return {Json{{"size", Json::array({image().kind_of.width, image().kind_of.height})},
                 {"offset", Json::array({x, y})},
                 {"exports", exports_json(image())},
                 {"strict", !hub_.settings().compile.lenient}}};
  }

  Envelope run(Envelope& request) {
    if (!build_ || live_ || ended_) fail(Code{"host-call"}, {}, "a program runs once");
    live_ = std::make_unique<LiveRun>(hub_, connection_, build_, folder_,
                                      request.head.at("log_folder").get<std::string>());
    return {};
  }

  Envelope call(Envelope& request) {
    HostCall made = read_call(request, image(), live().script().calls.size());
    const bool waits = made.kind == HostCall::Kind::wait || made.kind == HostCall::Kind::poll;
    const std::optional<std::size_t> awaited = made.awaited;
    const std::size_t number = live().add(std::move(made));
    if (!waits) return {Json{{"call", number}}};
    if (!catch_up(engine::Goal::answer)) return failure();

    Envelope reply{
        Json{{"done", !awaited || live().session().is_done(*awaited)}, {"brought", Json::array()}}};
    for (const auto& [brought_for, words] : live().session().take_replies()) {
      reply.head["brought"].push_back(brought_for);
      append_bytes(reply.body, words);
    }
    return reply;
  }

  Envelope stop(Envelope& request) {
    Envelope reply = call(request);
    if (!live_) return reply;
    end(true);
    return ended_->record.status == Status::finished ? reply : failure();
  }

  Envelope peek(Envelope& request) {
    const std::vector<engine::Slice> slices = read_slices(request.head, image());
    if (!ended_ && !catch_up(engine::Goal::rest)) return failure();
    const auto memories =
        ended_ ? outcome_of(ended_->result).memories : live().session().memories();
    Envelope reply{Json{{"slices", output::list_of(slices, [](const engine::Slice& slice) {
                           return Json::array({slice.pe.x, slice.pe.y, slice.words});
                         })}}};
    append_bytes(reply.body, memories->read(slices));
    return reply;
  }

  bool catch_up(engine::Goal goal) {
    LiveRun& run = live();
    has_waited_ = true;
    if (!run.catch_up(goal)) end(false);
    return live_ != nullptr;
  }

  void end(bool was_stopped) {
    const std::unique_ptr<LiveRun> run = std::move(live_);
    ended_ = run->end(was_stopped);
  }

  Envelope failure() const {
    const std::vector<Diagnostic> all = ended_->result.diagnostics();
    const auto cause = std::ranges::find(all, Severity::error, &Diagnostic::severity);
    return {Json{{"failed", to_string(ended_->record.status)},
                 {"message", cause == all.end() ? "" : cause->message}}};
  }

  const Connection& connection_;
  Hub& hub_;
  std::shared_ptr<const Build> build_;
  std::string folder_;
  std::unique_ptr<LiveRun> live_;
  bool has_waited_ = false;
  std::shared_ptr<const EndedRun> ended_;
};

}  // namespace

void serve_client(const Connection& connection, Hub& hub) {
  Client client(connection, hub);
  try {
    while (std::optional<Envelope> request = connection.receive())
      connection.send(client.answer(std::move(*request)));
    client.leave();
  } catch (const std::bad_alloc&) {
    hub.show(commands::out_of_memory());
  }
  connection.close();
}

}  // namespace weft::sdk
