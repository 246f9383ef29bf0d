#include "languages/tungsten/check/declarations/declarations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "image/registers.hpp"
#include "languages/tungsten/check/checker.hpp"
#include "languages/tungsten/tree/unwrapped.hpp"

namespace weft::tungsten {

namespace {

constexpr std::int64_t address_space_words = 0x10000;

void require_plain_name(const ast::Declarator& declarator, std::string_view noun) {
  if (declarator.dimensions.empty() && !declarator.address && !declarator.bank) return;
  fail(Code{"bad-declaration"}, declarator.span, "{} has no dimensions, address or bank", noun);
}

/// A 16-bit const keeps the true value of 16-bit arithmetic, so that it can serve as a size.
ExprPtr convert_constant(const ExprPtr& value, Type type) {
  if (value->untyped) return type == Type::i16 ? convert(value, type) : cast(value, type);
  if (!value->exact || words_of(value->type) == 2 || type == Type::raw) return cast(value, type);
  const bool keeps = is_signed(type) || (is_integer(type) && *value->exact >= 0);
  return keeps ? integer_constant(type, *value->exact, value->span) : cast(true_value(value), type);
}

ExprPtr given_value(const ParamValue& given, std::optional<Type> declared,
                    const Span& declared_at) {
  const auto* whole = std::get_if<std::int64_t>(&given.value);
  const double real =
      whole != nullptr ? static_cast<double>(*whole) : std::get<double>(given.value);
  const Type type = declared.value_or(whole != nullptr ? Type::i32 : default_float);
  if (is_float(type)) {
    ExprPtr rounded = convert(float_constant(static_cast<float>(real), declared_at), type);
    if (std::isfinite(as_number(type, rounded->bits)) || !std::isfinite(real)) return rounded;
  } else if (real == std::trunc(real) && std::abs(real) < 0x1p32 &&
             fits(static_cast<std::int64_t>(real), type)) {
    return integer_constant(type, static_cast<std::int64_t>(real), declared_at);
  }
  throw Error(error(Code{"bad-param"}, given.span ? given.span : declared_at,
                    "{} does not fit `{}`, which is of type `{}`",
                    whole != nullptr ? fmt::format("{}", *whole) : fmt::format("{}", real),
                    given.name, ast::type_name(type))
                  .with_note("the param is declared here", declared_at));
}

/// Reads `&m + constant` and `constant`; false for anything else.
bool split_address(const Expr& address, Variable*& host, std::int64_t& offset) {
  if (address.is_constant() && address.exact) {
    offset += std::clamp(*address.exact, -address_space_words * 2, address_space_words * 2);
    return true;
  }
  if (address.kind == Expr::Kind::base)
    return std::exchange(host, address.place.variable) == nullptr;
  if (address.kind == Expr::Kind::recast) return split_address(*address.operands[0], host, offset);
  if (address.op == Op::subtract && address.operands[1]->exact) {
    return split_address(*unary(Op::negate, address.operands[1], address.span), host, offset) &&
           split_address(*address.operands[0], host, offset);
  }
  return address.op == Op::add && split_address(*address.operands[0], host, offset) &&
         split_address(*address.operands[1], host, offset);
}

Space space_of(const ast::Declaration& declaration) {
  return declaration.role == Role::alias ? Space::alias : Space::value;
}

}  // namespace

void DeclarationChecker::bind_params_and_sockets(const KernelInterface& interface,
                                                 const std::vector<ParamValue>& params) {
  for (const ParamValue& param : params) params_[param.name] = &param;
  for (const KernelInterface::Entry& socket : interface.sockets) {
    socket_numbers_[socket.name] = static_cast<std::int32_t>(builder_.tree().sockets.size());
    builder_.tree().sockets.push_back({.name = socket.name, .span = socket.span});
  }
}

void DeclarationChecker::announce(const ast::Declaration& declaration) {
  announce_tags(declaration);
  if (declaration.role == Role::filter) return;  // Nothing refers to one by its name.
  for (const ast::Declarator& declarator : declaration.declarators)
    scopes_.bind(space_of(declaration), declarator.name, declarator.span,
                 Pending{&declaration, &declarator});
}

Entity DeclarationChecker::define_pending(const Pending& pending) {
  // What this reads is no part of the expression that happens to need it first.
  const Override aside(builder_.known_reads(), 0);
  if (pending.declarator == nullptr) return types_.base_type(pending.declaration->type);
  return define(*pending.declaration, *pending.declarator);
}

void DeclarationChecker::start_file_variables(const ast::Declaration& declaration,
                                              Statements& out) {
  if (declaration.type.definition) types_.base_type(declaration.type);
  for (const ast::Declarator& declarator : declaration.declarators) {
    if (declaration.role == Role::filter) {
      filters_.declare(declaration, declarator);
      continue;
    }
    const auto* meaning =
        std::get_if<Meaning>(scopes_.find(space_of(declaration), declarator.name));
    if (declaration.role == Role::stream)
      descriptors_.start(std::get<Channel>(*meaning), declarator, out);
    const auto* object = std::get_if<Object>(meaning);
    if (object == nullptr) continue;
    const Variable& variable = *object->place.variable;
    builder_.tree().file_variables.push_back(&variable);
    if (!declarator.initializer || variable.known) continue;
    Statements start;
    initializers_.initialize(*object, declarator, start);
    if (object->read_only && !start.empty()) warn_if_used_early(variable, out);
    out.insert(out.end(), start.begin(), start.end());
  }
}

void DeclarationChecker::warn_if_used_early(const Variable& constant, const Statements& above) {
  for (; searched_ < above.size(); ++searched_) used_above_.merge(variables_of(*above[searched_]));
  if (!used_above_.contains(&constant)) return;
  builder_.tree().remarks.push_back(
      warning(Code{"const-used-early"}, constant.span,
              "`{}` gets its value here, in the run, but code above uses it and may read 0; move "
              "this declaration up",
              constant.name));
}

void DeclarationChecker::declare_locals(const ast::Declaration& declaration, Statements& out) {
  announce_tags(declaration);
  if (declaration.type.definition) types_.base_type(declaration.type);
  for (const ast::Declarator& declarator : declaration.declarators) {
    const Nesting nesting = builder_.descend(declarator.span);
    const Entity entity = define(declaration, declarator);
    if (const auto* object = std::get_if<Object>(std::get_if<Meaning>(&entity))) {
      Variable& variable = *object->place.variable;
      const bool zeroed = !declarator.initializer && variable.type.is_scalar() && !variable.address;
      out.push_back(declaration_of(
          variable, zeroed ? integer_constant(variable.type.scalar, 0, declarator.span) : nullptr));
      Statements definition;
      if (declarator.initializer) initializers_.initialize(*object, declarator, definition);
      out.insert(out.end(), definition.begin(), definition.end());
      if (object->read_only) constants_.define(variable, std::move(definition));
    }
    if (declaration.role == Role::iterator || declaration.role == Role::stream)
      descriptors_.start(std::get<Channel>(std::get<Meaning>(entity)), declarator, out);
    scopes_.bind(space_of(declaration), declarator.name, declarator.span, entity);
  }
}

Override<std::vector<int>> DeclarationChecker::enter_branch(int branch) {
  std::vector<int> path = thread_path_;
  path.push_back(branch);
  return {thread_path_, std::move(path)};
}

void DeclarationChecker::announce_tags(const ast::Declaration& declaration) {
  const ast::TypeName& type = declaration.type;
  if (!type.definition) return;
  if (!type.name.empty()) scopes_.bind(Space::tag, type.name, type.span, Pending{&declaration});
  for (const ast::Declaration& field : type.definition->fields) announce_tags(field);
}

Entity DeclarationChecker::define(const ast::Declaration& declaration,
                                  const ast::Declarator& declarator) {
  ExprPtr value;
  switch (declaration.role) {
    case Role::alias: return define_alias(declaration, declarator);
    case Role::param: return define_param(declaration, declarator);
    case Role::socket: return define_socket(declaration, declarator);
    case Role::fifo: return define_fifo(declaration, declarator);
    case Role::iterator:
      require_plain_name(declarator, "an iterator");
      return descriptors_.define_iterator(declaration, declarator);
    case Role::stream:
      require_plain_name(declarator, "a stream");
      return descriptors_.define_stream(declaration, declarator);
    case Role::filter:
      fail(Code{"bad-declaration"}, declarator.span, "a filter must stand at file level");
    case Role::constant: {
      const int known_reads = builder_.known_reads();
      value = constant_value(declaration, declarator);
      if (value && value->is_constant() && builder_.known_reads() == known_reads) return value;
      break;
    }
    case Role::variable: break;
  }
  const DataType type = types_.declared_type(declaration, declarator);
  Object object{
      {.variable = &define_variable(declarator, type)}, type, declaration.role == Role::constant};
  if (object.read_only && scopes_.at_file_level() && !declarator.address) {
    constants_.announce(object, declarator);
    if (value && type.is_scalar()) constants_.try_to_know(*object.place.variable, value);
  }
  return object;
}

DataType DeclarationChecker::define_alias(const ast::Declaration& declaration,
                                          const ast::Declarator& declarator) {
  if (declarator.initializer || declarator.address || declarator.bank)
    fail(Code{"bad-declaration"}, declarator.span, "a `typedef` has no value, address or bank");
  DataType type = types_.declared_type(declaration, declarator);
  if (const std::optional<Type> builtin = ast::builtin_type(declarator.name);
      builtin && type != DataType{*builtin}) {
    fail(Code{"duplicate-name"}, declarator.span, "`{}` is a built-in type", declarator.name);
  }
  return type;
}

/// Of a const, or a param's default. Null if that is no scalar, or has an address.
ExprPtr DeclarationChecker::constant_value(const ast::Declaration& declaration,
                                           const ast::Declarator& declarator) {
  if (declarator.address) return nullptr;
  if (!declarator.initializer)
    fail(Code{"bad-declaration"}, declarator.span, "const `{}` needs a value", declarator.name);
  std::optional<DataType> type;
  if (declaration.type.given()) type = types_.declared_type(declaration, declarator);
  if (type && !type->is_scalar()) return nullptr;
  const ast::Expr* written = declarator.initializer.get();
  if (written->kind == AstExpr::braces && written->operands.size() == 1)
    written = written->operands[0].get();
  ExprPtr value = expressions_.unwrapped_value(*written);
  const std::string& sign = declarator.initializer_operator;
  if (!sign.empty()) value = apply(sign, bare_number(0, value->span), value, value->span);
  return type ? convert_constant(value, type->scalar) : settle(value);
}

ExprPtr DeclarationChecker::define_param(const ast::Declaration& declaration,
                                         const ast::Declarator& declarator) {
  require_plain_name(declarator, "a param");
  const std::optional<Type> type = types_.optional_scalar(declaration.type);
  const auto given = params_.find(declarator.name);
  if (given != params_.end()) return given_value(*given->second, type, declarator.span);
  if (!declarator.initializer)
    fail(Code{"bad-param"}, declarator.span, "param `{}` is given no value", declarator.name);
  ExprPtr value = constant_value(declaration, declarator);
  if (value->is_constant()) return value;
  return convert(constants_.fold(value, declarator.initializer->span), value->type);
}

Channel DeclarationChecker::define_socket(const ast::Declaration& declaration,
                                          const ast::Declarator& declarator) {
  require_plain_name(declarator, "a socket");
  if (declarator.initializer) {
    fail(Code{"bad-declaration"}, declarator.span,
         "a socket takes no value; the layout binds it to a color");
  }
  const std::int32_t number = socket_numbers_.at(declarator.name);
  SocketDeclaration* socket = &builder_.tree().sockets[number];
  const ast::SocketAttributes& attributes = declarator.socket;
  socket->may_receive = attributes.may_receive;
  socket->may_send = attributes.may_send;
  if (attributes.queue)
    socket->input_queue = socket->output_queue = expressions_.constant_integer(*attributes.queue);
  if (attributes.input_queue)
    socket->input_queue = expressions_.constant_integer(*attributes.input_queue);
  if (attributes.output_queue)
    socket->output_queue = expressions_.constant_integer(*attributes.output_queue);
  return {{Operand::Kind::socket, Type::raw, number}, types_.optional_scalar(declaration.type)};
}

Channel DeclarationChecker::define_fifo(const ast::Declaration& declaration,
                                        const ast::Declarator& declarator) {
  require_plain_name(declarator, "a FIFO");
  const ast::Expr* store = declarator.initializer.get();
  if (store != nullptr && store->kind == AstExpr::braces && store->operands.size() == 1) {
    store = store->operands[0].get();
  }
  if (store == nullptr || store->kind != AstExpr::designated || store->text != "mem") {
    fail(Code{"bad-declaration"}, declarator.span,
         "a FIFO needs an array to live in, as in `{} = {{.mem=store}}`", declarator.name);
  }
  const Object array = places_.object_of(*store->operands[0]);
  const Type type = types_.optional_scalar(declaration.type).value_or(array.type.scalar);
  const std::int32_t capacity = array.type.words() / words_of(type);
  if (array.type.shape.empty() || !array.place.indices.empty() || array.first || array.call ||
      capacity == 0) {
    fail(Code{"bad-declaration"}, store->span,
         "a FIFO lives in an array at a fixed place, with room for a value");
  }
  array.place.variable->hosts_wide_values |= words_of(type) == 2;
  builder_.tree().fifos.push_back({declarator.name, type, array.place, capacity, declarator.span});
  return {{Operand::Kind::fifo, type, static_cast<std::int32_t>(builder_.tree().fifos.size() - 1)},
          type};
}

Variable& DeclarationChecker::define_variable(const ast::Declarator& declarator,
                                              const DataType& type) {
  const bool file_level = scopes_.at_file_level();
  const bool shares = !file_level && !type.is_scalar() && !declarator.address;
  const std::tuple key{&declarator, thread_path_, type.words()};
  if (const auto earlier = locals_.find(key); earlier != locals_.end()) return *earlier->second;
  Variable& variable = builder_.new_variable(declarator.name, declarator.span, type);
  variable.file_level = file_level;
  variable.in_memory |= file_level || declarator.address || declarator.bank;
  place_variable(variable, declarator);
  if (shares) locals_[key] = &variable;
  return variable;
}

void DeclarationChecker::place_variable(Variable& variable, const ast::Declarator& declarator) {
  if (declarator.bank) {
    const std::int64_t bank = expressions_.constant_integer(*declarator.bank);
    if (bank < 0 || bank >= machine_.core.banks) {
      fail(Code{"bad-address"}, declarator.bank->span, "there is no bank {}; the banks are 0 to {}",
           bank, machine_.core.banks - 1);
    }
    variable.bank = static_cast<int>(bank);
  }
  if (!declarator.address) return;
  const Span& span = declarator.address->span;
  Variable* host = nullptr;
  std::int64_t offset = 0;
  ExprPtr address = expressions_.unwrapped_value(*declarator.address);
  if (!comes_from_base(*address)) address = constants_.fold(address, span);
  if (!split_address(*as_whole_number(address), host, offset))
    fail(Code{"not-constant"}, span, "an address must be a constant, or `&name` plus a constant");
  if (host == nullptr) offset = follow_register(machine_, offset);
  if (host == nullptr && covers_moved_register(machine_, offset, variable.type.words())) {
    builder_.tree().remarks.push_back(
        warning(Code{"registers-moved"}, span,
                "`{}` lies in ordinary memory, since `core.memory_words` has moved the registers "
                "away from there",
                variable.name)
            .with_note("a variable follows a register only if it starts on one"));
  }
  variable.named_host = host;
  variable.named_offset = static_cast<std::int32_t>(offset);
  if (host != nullptr && host->address) offset += *host->address;
  variable.host = host != nullptr && host->address ? host->host : host;
  if (offset >= address_space_words ||
      offset < (variable.host != nullptr ? -address_space_words : 0)) {
    fail(Code{"bad-address"}, span, "an address lies between 0 and 0xffff");
  }
  if (variable.host != nullptr) variable.host->hosts_wide_values |= variable.type.alignment() == 2;
  variable.address = static_cast<std::int32_t>(offset);
  if (variable.host == nullptr) lay_over_plain_register(variable);
}

/// The scratch words only hold what they are given, and so does the rounding mode, which Weft does
/// not follow. So a variable on one of those lies over ordinary memory instead.
void DeclarationChecker::lay_over_plain_register(Variable& variable) {
  const RegisterSpec& registers = machine_.registers;
  const std::int32_t start = *variable.address;
  if (start < machine_.core.memory_words || register_at(machine_, start)) return;
  for (const auto& [first, words] :
       {std::pair(registers.scratch, scratch_words), std::pair(registers.rounding, 1)}) {
    if (start < first || start + variable.type.words() > first + words) continue;
    Variable*& storage = plain_registers_[first];
    if (storage == nullptr) {
      storage = &builder_.new_variable(variable.name, variable.span, {Type::u16, nullptr, {words}});
      storage->hosts_wide_values = true;
      builder_.tree().plain_registers.push_back(storage);
    }
    variable.host = storage;
    variable.address = start - first;
    if (first != registers.rounding) return;
    return builder_.tree().remarks.push_back(warning(
        Code{"rounding-mode"}, variable.span,
        "`{}` is the rounding mode, which Weft does not follow: arithmetic rounds to nearest, "
        "and a conversion to an integer drops the fraction",
        variable.name));
  }
}

}  // namespace weft::tungsten
