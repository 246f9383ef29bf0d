// weft._native, on which the Python package is built. Arrays cross as bytes, so that one build
// serves any version of NumPy, and reports cross as JSON, so that they are the command line's own.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>

#include "base/text/excerpt.hpp"
#include "commands/execute.hpp"
#include "commands/shared/data.hpp"
#include "commands/shared/run_report.hpp"
#include "weft/weft.hpp"

namespace weft::python {
namespace {

namespace py = pybind11;
using namespace commands;

using Texts = std::map<std::string, std::string>;
using Words = std::vector<std::string>;
using WithoutGil = py::call_guard<py::gil_scoped_release>;

struct Stop {
  std::atomic<bool> requested = false;
};

/// What came of some work.
struct Reply {
  bool failed = false;
  std::string json;
  std::string message;  ///< The errors and warnings, as a terminal shows them.
  std::optional<Array> field;
};

Reply reply_of(const Report& report, bool failed) {
  Reply reply{.failed = failed, .json = report.json_text()};
  for (const Diagnostic& diagnostic : report.diagnostics) {
    if (diagnostic.severity != Severity::note) reply.message += render(diagnostic);
  }
  return reply;
}

/// `operands` go to the command's operands, in order. An option with no values is a flag that is
/// set.
Reply run_command(const std::string& name, const Words& operands,
                  decltype(Arguments::values) values, decltype(Arguments::arrays) arrays,
                  const Stop& stop) {
  const Command& command = find_command(all_commands(), name);
  const Options options = command.all_options(operands);
  Arguments arguments{std::move(values), std::move(arrays)};
  auto operand = operands.begin();
  for (const Option& option : options) {
    const auto given = arguments.values.find(option.name);
    if (given != arguments.values.end() && given->second.empty()) {
      if (option.takes != Takes::truth)
        fail_usage(command, std::string(option.name) + " needs a value");
      given->second = {"true"};
    }
    if (option.is_operand() && operand != operands.end())
      arguments.values[std::string(option.name)].push_back(*operand++);
  }
  if (operand != operands.end()) fail_usage(command, "unexpected argument " + backquoted(*operand));
  Answer answer = execute(command, options, arguments, {.stop = &stop.requested});
  Reply reply = reply_of(answer.report, answer.exit_code != ExitCode::finished);
  reply.field = std::move(answer.field);
  return reply;
}

struct Compiled {
  CompileOptions options;
  Program program;
};

Compiled compile_layout(const std::string& layout, bool is_file, Texts parameters,
                        std::string machine, Words tunings, const Words& folders, Texts texts,
                        bool read_disk, bool lenient) {
  const CompileOptions options{.parameters = std::move(parameters),
                               .machine = std::move(machine),
                               .tunings = std::move(tunings),
                               .folders = {folders.begin(), folders.end()},
                               .texts = std::move(texts),
                               .read_disk = read_disk,
                               .lenient = lenient};
  return {options,
          is_file ? Program::from_file(layout, options) : Program::from_text(layout, options)};
}

struct Job {
  explicit Job(const Compiled& compiled)
      : options(compiled.options), simulation(compiled.program) {}

  void stream_in(std::string_view port, const Array& values) {
    simulation.stream_in(port, stream_words(values, stream_warnings));
  }

  std::pair<Result, Reply> run(int threads, std::optional<Cycle> max_cycles, bool strict,
                               std::optional<int> link_cycles, bool every_cycle,
                               const Stop& stop) const {
    Result result = simulation.run({.threads = threads,
                                    .max_cycles = max_cycles,
                                    .strict = strict,
                                    .stop = &stop.requested,
                                    .link_cycles = link_cycles,
                                    .every_cycle = every_cycle});
    Report report{.json = run_json(summarize(result, options)), .diagnostics = stream_warnings};
    std::ranges::copy(result.diagnostics(), std::back_inserter(report.diagnostics));
    const bool failed = result.status() != Status::finished;
    return {std::move(result), reply_of(report, failed)};
  }

  CompileOptions options;
  Simulation simulation;
  std::vector<Diagnostic> stream_warnings;
};

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 asks for this signature.
void translate_error(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const Error& problem) {
    const Reply reply = reply_of(invalid_report(problem.diagnostics()), true);
    const py::object error = py::module_::import("weft._reports").attr("error_of")(reply);
    PyErr_SetObject(py::type::of(error).ptr(), error.ptr());
  }
}

void bind_data(py::module_& module) {
  py::class_<Array>(module, "Array")
      .def(py::init([](int type, Shape shape, std::string bytes, bool from_text) {
        return Array{static_cast<ElementType>(type), std::move(shape), std::move(bytes), from_text};
      }))
      .def_property_readonly("type", [](const Array& it) { return static_cast<int>(it.type); })
      .def_readonly("shape", &Array::shape)
      .def_property_readonly(
          "data", [](const Array& it) { return py::bytearray(it.bytes.data(), it.bytes.size()); });
  py::class_<Reply>(module, "Reply")
      .def_readonly("failed", &Reply::failed)
      .def_readonly("field", &Reply::field)
      .def_readonly("json", &Reply::json)
      .def_property_readonly("message", [](const Reply& it) { return py::bytes(it.message); });
  py::class_<Stop>(module, "Stop").def(py::init()).def("request", [](Stop& stop) {
    stop.requested = true;
  });
}

void bind_simulation(py::module_& module) {
  py::class_<Compiled>(module, "Program").def("reply", [](const Compiled& it) {
    return reply_of({.json = Json::object(), .diagnostics = it.program.diagnostics()}, false);
  });
  py::class_<Result>(module, "Result")
      .def("get", &Result::get)
      .def(
          "get_field",
          [](const Result& result, std::string_view symbol, std::size_t columns, std::size_t rows) {
            return result.get_field(symbol, {columns, rows});
          })
      .def("stream", [](const Result& result, std::string_view port) {
        const std::vector<std::uint32_t> words = result.stream(port);
        return Array::of(words, {words.size()});
      });
  py::class_<Job>(module, "Simulation")
      .def(py::init<const Compiled&>())
      .def("set", [](Job& job, std::string_view symbol,
                     Array& values) { job.simulation.set(symbol, std::move(values)); })
      .def("set_field", [](Job& job, std::string_view symbol,
                           Array& field) { job.simulation.set_field(symbol, std::move(field)); })
      .def("stream_in", &Job::stream_in)
      .def("stream_out", [](Job& job, std::string_view port) { job.simulation.stream_out(port); })
      .def("link", [](Job& job, std::string_view from,
                      std::string_view to) { job.simulation.link(from, to); })
      .def("run", &Job::run, WithoutGil());
}

}  // namespace

PYBIND11_MODULE(_native, module) {
  py::register_local_exception_translator(translate_error);
  bind_data(module);
  bind_simulation(module);
  module.def("version", &version);
  module.def("compile", &compile_layout, WithoutGil());
  module.def("run_command", &run_command, WithoutGil());
}

}  // namespace weft::python
