#include "languages/tungsten/check/declarations/filters.hpp"

#include <algorithm>

#include "languages/tungsten/check/checker.hpp"

namespace weft::tungsten {
namespace {

constexpr std::int64_t max_filter_count = 0xffff;
/// The one `.state` besides 0 whose meaning public programs show.
constexpr std::int64_t state_of_dropping = 64;

bool is_word(const ast::Expr* written, std::string_view word) {
  return written != nullptr && written->kind == AstExpr::name && written->text == word;
}

/// The value of each field in the list, by name.
std::map<std::string, const ast::Expr*> filter_fields(const ast::Expr& list) {
  const std::vector<std::string> known{"limit", "maxpass", "socket", "state", "tick"};
  std::map<std::string, const ast::Expr*> fields;
  for (const ast::ExprPtr& item : list.operands) {
    if (item->kind != AstExpr::designated || std::ranges::count(known, item->text) == 0) {
      fail(Code{"bad-filter"}, item->span,
           "the fields of a filter are `.limit`, `.maxpass`, `.socket`, `.state` and `.tick`");
    }
    if (!fields.emplace(item->text, item->operands[0].get()).second)
      fail(Code{"bad-filter"}, item->span, "`.{}` is given twice", item->text);
  }
  for (const char* needed : {"limit", "maxpass", "socket"}) {
    if (!fields.contains(needed))
      fail(Code{"bad-filter"}, list.span, "a filter needs `.{}`", needed);
  }
  return fields;
}

}  // namespace

void FilterChecker::declare(const ast::Declaration& declaration,
                            const ast::Declarator& declarator) {
  const Span& span = declarator.span;
  if (declaration.type.given() || declarator.dimensions.size() != 1 || declarator.address ||
      declarator.bank || !declarator.initializer ||
      declarator.initializer->kind != AstExpr::braces) {
    fail(Code{"bad-filter"}, span,
         "a filter is written `filter {}[counter] = {{.limit = 3, .maxpass = 0, .socket = s}};`",
         declarator.name);
  }
  if (!is_word(declarator.dimensions[0].get(), "counter"))
    fail(Code{"unsupported"}, span, "only filters of the kind `counter` are supported");
  const Fields fields = filter_fields(*declarator.initializer);
  if (fields.contains("tick") && !is_word(fields.at("tick"), "wavelet"))
    fail(Code{"unsupported"}, fields.at("tick")->span, "only `.tick = wavelet` is supported");

  const ast::Expr& named = *fields.at("socket");
  const Operand socket = places_.channel_of(named).operand;
  if (socket.kind != Operand::Kind::socket)
    fail(Code{"type-mismatch"}, named.span, "a socket is needed here; nothing else has a router");
  std::vector<SocketFilter>& filters = builder_.tree().filters;
  if (const auto first = std::ranges::find(filters, socket.value, &SocketFilter::socket);
      first != filters.end()) {
    throw Error(error(Code{"bad-filter"}, span, "`{}` already has a filter", named.span.text())
                    .with_note("it is declared here", first->counter.span));
  }
  if (std::ssize(filters) == machine_.core.filters) {
    fail(Code{"filter-budget"}, span, "this is filter {}, but a PE of {} has {}",
         filters.size() + 1, machine_.name, machine_.core.filters);
  }
  filters.push_back({socket.value, counter_of(fields, span)});
}

CounterFilter FilterChecker::counter_of(const Fields& fields, const Span& span) {
  CounterFilter counter{.limit = count_in(*fields.at("limit"), 0),
                        .last_kept = count_in(*fields.at("maxpass"), -1),
                        .span = span};
  const std::int64_t state =
      fields.contains("state") ? expressions_.constant_integer(*fields.at("state")) : 0;
  if (state == state_of_dropping) {
    counter.start = (counter.last_kept + 1) % (counter.limit + 1);
  } else if (state != 0) {
    fail(Code{"unsupported"}, fields.at("state")->span,
         "`.state` is 0, to start at the first wavelet that is kept, or {}, to start at the first "
         "that is dropped",
         state_of_dropping);
  }
  return counter;
}

std::int32_t FilterChecker::count_in(const ast::Expr& field, std::int64_t lowest) {
  const std::int64_t count = expressions_.constant_integer(field);
  if (count >= lowest && count <= max_filter_count) return static_cast<std::int32_t>(count);
  fail(Code{"bad-filter"}, field.span, "this count is {}, but must lie between {} and {}", count,
       lowest, max_filter_count);
}

}  // namespace weft::tungsten
