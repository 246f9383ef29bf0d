// What a command may use of its surroundings. The default is a silent process on its own.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "commands/file_ledger.hpp"
#include "engine/ranks/ranks.hpp"

namespace weft::commands {

struct Context {
  std::shared_ptr<FileLedger> files = std::make_shared<FileLedger>();
  bool writes_files = true;  ///< Not so for a point of a sweep, nor on any rank but the first.
  const std::atomic<bool>* stop = nullptr;  ///< True once Ctrl-C has been pressed.
  engine::Ranks* ranks = &engine::lone_rank();
  /// What every rank must have been told alike, each with its value; empty for a lone process.
  using Orders = std::vector<std::pair<std::string, std::string>>;
  Orders orders;
  std::function<void(std::uint64_t bytes)> claim_memory;  ///< As in engine::Options.

  using Wording = std::function<std::string()>;
  /// May be called often: the words are asked for only if they will be shown.
  std::function<void(const Wording&)> progress = [](const Wording&) {};
  /// Shows a line at once.
  std::function<void(std::string_view)> announce = [](std::string_view) {};
  /// The same, unless the user wants quiet.
  std::function<void(std::string_view)> advise = [](std::string_view) {};
  /// Shows a diagnostic at once. See Answer::told.
  std::function<void(const Diagnostic&)> show = [](const Diagnostic&) {};
  /// Adds a line to the log of -v.
  std::function<void(std::string_view)> log = [](std::string_view) {};
};

}  // namespace weft::commands
