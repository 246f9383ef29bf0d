// Turns the typed tree into instructions.
//
// The code is kept simple, and is not optimised. Where the vendor's compiler would emit less (keep
// a value in its register) or more (load an element, set up a descriptor), lowering says so in the
// instruction's facts, and the pricing pass (link/pricing) charges for that code.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "image/kernel.hpp"
#include "languages/tungsten/assign/memory.hpp"
#include "languages/tungsten/assign/queues.hpp"
#include "languages/tungsten/assign/threads.hpp"
#include "languages/tungsten/lower/emitter.hpp"
#include "languages/tungsten/lower/forms.hpp"
#include "languages/tungsten/lower/vector_plan.hpp"
#include "languages/tungsten/override.hpp"
#include "machine/machine_spec.hpp"

namespace weft::tungsten {

using linking::Construct;
using linking::Purpose;
using linking::Reach;

/// What the later passes need to know of the code, beside the instructions themselves.
struct Lowered {
  ThreadPlan threads;
  std::vector<linking::Facts> facts;
  DescribedSockets described_sockets;
};

/// Fills in the kernel's code and all that the code refers to. Throws Error.
class Lowering {
 public:
  Lowering(const MemoryMap& memory, const MachineSpec& machine, Kernel& kernel,
           std::vector<Diagnostic>& notes)
      : memory_(memory), machine_(machine), kernel_(kernel), notes_(notes), code_(kernel) {}
  Lowered run(const Tree& tree) &&;

 private:
  /// The parts of addresses that have been worked out already, and need not be again.
  using AvailableForms = std::vector<std::vector<Product>>;
  /// A scalar loop. What does not vary in it is worked out once, at its entry.
  struct Loop {
    Changes changes;
    int entry = 0;
    AvailableForms hoisted;
    /// If it is a counted loop: its index, and those of the counted loops right around it.
    std::vector<const Variable*> counted;
    bool awaits_task = false;  ///< It is a `forever dispatch`, whose receive is still to come.
  };
  /// The hardware counts only by one. So a range with a step counts its passes from 0. Scalar code
  /// steps the index as well. In a vector instruction the index keeps its first value, and each
  /// address gains a term for the passes.
  struct Stride {
    Operand counter;
    Operand index;
    Operand step;
  };
  /// Something that a `break` or `return` may have to leave.
  struct Enclosure {
    enum class Kind : std::uint8_t { loop, function, phase };
    Kind kind = Kind::loop;
    std::optional<Instruction> on_leaving;
    std::vector<int> exits;
  };

  // lowering.cpp: statements.
  void lower(const Stmt& statement);
  void lower_simple(const Stmt& statement);
  void lower_block(const Stmt& block);
  void declare(const Stmt& declaration);
  void lower_branch(const Stmt& branch);
  void choose_by_overlap(const Expr& target, const Variables& read,
                         const std::function<void()>& fast, const std::function<void()>& careful);
  int jump_if_overlapping(const Variable& a, const Variable& b, const Span& span);
  void lower_phase(const Stmt& phase);
  void lower_message(const Stmt& statement);
  void lower_exit(const Stmt& exit);
  void close_enclosure();
  void lower_parallel(const Stmt& parallel);
  void lower_spawn(const Stmt& spawn);
  ThreadPlan::Thread lower_thread(const Stmt& body, const Span& span, int& microthreads);
  int jump(const Span& span, Purpose purpose = Purpose::ordinary);
  int jump_unless(const ExprPtr& condition, const Span& span, Construct construct);

  // loops.cpp
  void lower_repeat(const Stmt& repeat);
  void lower_range(const Stmt& range);
  void lower_scalar_range(const Stmt& range);
  void lower_vector(const VectorPlan& plan);
  Operand vector_operand(const Expr& value, const VectorPlan& plan);
  VectorRange open_range(const Stmt& range);
  Operand bound(const ExprPtr& value);
  ExprPtr latched(const ExprPtr& value);

  // expressions.cpp
  void assign(const Stmt& assignment);
  void send(const Stmt& assignment);
  Operand evaluate(const ExprPtr& value);
  void evaluate_into(const ExprPtr& value, const Operand& destination, bool renames,
                     const Span& span);
  Operand operate(const ExprPtr& value, std::optional<Operand> destination);
  Operand evaluate_recast(const Expr& recast);
  Operand evaluate_call(const Expr& call);
  void evaluate_select(const Expr& select, const Operand& destination);
  Operand snapshot(const Operand& operand, Type type, const Span& span);
  void move(const Operand& destination, const Operand& source, const Span& span,
            Purpose purpose = Purpose::ordinary);

  // descriptors.cpp
  void reserve_descriptors(const Tree& tree);
  void load_descriptors(const Tree& tree);
  Operand channel_of(const Expr& channel) const;
  Operand descriptor_for(const Expr& shape);
  int add_shape(DescriptorShape shape, const Span& span);

  // tasks.cpp
  void lower_teardown(const Stmt& handler);
  void receive(const Expr& channel, const Operand& destination);
  void await_task(Task task);
  void resume_after_transfer(int first);

  // addresses.cpp
  std::int32_t address_of(const Variable& variable) const;
  Operand base_of(const Variable& variable) const;
  Operand locate(const Expr& load, const Changes* vector = nullptr);
  Operand locate_register(const Expr& load, bool writes);
  Term stride_term(const Term& term, const Stride& stride, const Span& span);
  Operand factor(const ExprPtr& value);
  int base_steps(const Variable& array) const;
  linking::OperandFacts reach_in_vector(const Variable& array, std::vector<Product> terms,
                                        const Changes& vector) const;
  linking::OperandFacts reach_in_scalar_code(const Variable& array,
                                             const std::vector<Product>& terms);
  bool step_with_loop(const Variable& array, const std::vector<Product>& terms);
  void reserve_static_registers(const Tree& tree);

  const MemoryMap& memory_;
  const MachineSpec& machine_;
  Kernel& kernel_;
  std::vector<Diagnostic>& notes_;
  Emitter code_;
  Registers registers_;
  ThreadPlan threads_;

  std::unordered_map<const Variable*, std::int32_t> locals_;
  std::unordered_map<const Variable*, Operand> bases_;   ///< Of the arrays that move.
  std::unordered_map<const Variable*, Stride> strides_;  ///< By the index of the range.
  std::deque<Variable> latches_;
  DescribedSockets described_sockets_;
  std::vector<std::int32_t> descriptors_;  ///< Where each of the tree's lies.
  std::unordered_map<std::string, std::int32_t> phase_numbers_;
  std::vector<Enclosure> enclosures_;
  std::size_t open_exits_ = 0;  ///< In all enclosures.
  Loop* loop_ = nullptr;        ///< The innermost.
  AvailableForms available_;    ///< Of the current statement.
  bool wakes_ = false;          ///< The current statement takes a `dispatch`'s wavelet.
  int microthreads_ = 0;        ///< The most that the current thread's descendants take at once.
  int enclosing_branches_ = 0;
  int resumed_to_ = 0;            ///< The transfers before this instruction have had their resume.
  std::set<const void*> shared_;  ///< The functions that are not inlined,
  std::set<const void*> expanded_;  ///< and all that have been expanded so far.
  Variables lent_;  ///< The arrays that the current code reaches through a parameter of one.
  std::set<std::pair<const SourceFile*, int>> noted_lines_;
};

}  // namespace weft::tungsten
