// What a declaration makes: a constant, a param, a socket, a FIFO or a variable.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "languages/tungsten/check/scopes.hpp"

namespace weft::tungsten {

class DeclarationChecker : CheckerPart {
 public:
  using CheckerPart::CheckerPart;

  /// What is declared from now on runs beside a thread that has been spawned.
  void leave_spawned_thread() { ++thread_path_[0]; }
  void bind_params_and_sockets(const KernelInterface& interface,
                               const std::vector<ParamValue>& params);
  /// Makes file-level names known, so that they may be used above their declaration.
  void announce(const ast::Declaration& declaration);
  /// Works out what `announce` left for later.
  Entity define_pending(const Pending& pending);
  /// Defines the names that nothing has used yet, and adds the code of the initialisers.
  void start_file_variables(const ast::Declaration& declaration, Statements& out);
  void declare_locals(const ast::Declaration& declaration, Statements& out);
  /// What is declared while the result lives belongs to this branch of a `parallel`.
  Override<std::vector<int>> enter_branch(int branch);

 private:
  void warn_if_used_early(const Variable& constant, const Statements& above);
  void announce_tags(const ast::Declaration& declaration);
  Entity define(const ast::Declaration& declaration, const ast::Declarator& declarator);
  DataType define_alias(const ast::Declaration& declaration, const ast::Declarator& declarator);
  ExprPtr constant_value(const ast::Declaration& declaration, const ast::Declarator& declarator);
  ExprPtr define_param(const ast::Declaration& declaration, const ast::Declarator& declarator);
  Channel define_socket(const ast::Declaration& declaration, const ast::Declarator& declarator);
  Channel define_fifo(const ast::Declaration& declaration, const ast::Declarator& declarator);
  Variable& define_variable(const ast::Declarator& declarator, const DataType& type);
  void place_variable(Variable& variable, const ast::Declarator& declarator);
  void lay_over_plain_register(Variable& variable);

  std::map<std::int32_t, Variable*> plain_registers_;  ///< By the address of the first.
  Variables used_above_;  ///< By the first `searched_` statements at file level.
  std::size_t searched_ = 0;
  std::map<std::string, const ParamValue*> params_;
  std::map<std::string, std::int32_t> socket_numbers_;
  /// Threads spawned so far, then the branch taken in each enclosing `parallel`. Two pieces of
  /// code with one path never run at the same time, so their locals may share memory.
  std::vector<int> thread_path_{0};
  std::map<std::tuple<const ast::Declarator*, std::vector<int>, std::int32_t>, Variable*> locals_;
};

}  // namespace weft::tungsten
