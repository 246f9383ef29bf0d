// Kernels with vector operations, written instruction by instruction, and the fabric that they run
// on.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "machine/profile.hpp"

namespace weft::test {

inline Operand literal(int value) { return {Operand::Kind::immediate, Type::i32, value}; }

/// The sockets below this lead back to their own PE. From here up they come in four pairs, on a
/// torus: what a PE sends on the even one, its neighbor receives on the odd one.
inline constexpr int first_linked_socket = 8;
inline constexpr int linked_sockets = 8;

class Assembly {
 public:
  explicit Assembly(const std::string& profile = "wse3", std::vector<std::string> tunings = {});

  /// These return where it lies, in words.
  std::int32_t words(const std::vector<Word>& values);
  std::int32_t floats(const std::vector<float>& values);
  Operand variable(int value = 0);

  // Each of these puts a descriptor in memory.
  VectorOperand memory(Type type, std::int32_t address, int length, int stride = 1, Word flags = 0);
  /// Both from the inside out. The first jump is the stride.
  VectorOperand nest(Type type, std::int32_t address, const std::vector<int>& lengths,
                     const std::vector<int>& jumps, Word flags = 0);
  VectorOperand ring(Type type, std::int32_t address, int size, int length, Word flags = 0);
  /// Its queue is the socket's number, modulo 8.
  VectorOperand input(Type type, int socket, int length, Word flags = 0);
  VectorOperand output(Type type, int socket, int length, Word flags = 0);
  VectorOperand fifo(Type type, int number);
  /// Returns its number.
  int add_fifo(int capacity, Word to_read, Word to_write, VectorFifo actions = {});
  /// One word of a descriptor.
  static Operand field(const VectorOperand& of, int word);

  /// Each instruction gets a line of its own, with the number that this returns.
  int emit(Op op, Operand to = {}, Operand a = {}, Operand b = {}, Operand c = {});
  int operate(VectorOperation operation);
  int move(const VectorOperand& to, const VectorOperand& from, VectorOperation rest = {});
  void only_if(Operand condition, const std::function<void()>& body);
  /// The register of a color's `route_field`.
  Operand route_field(int color, int field);

  /// Ends the main code with the wait for tasks.
  void serve();
  /// Adds code that goes back to that wait, and returns its entry.
  int handler(const std::function<void()>& body);

  /// Prices, reserves and verifies. A side of more than one PE must be even.
  Image image(int width = 1, int height = 1) const;

  MachineSpec machine;
  Kernel kernel;

 private:
  VectorOperand describe(Type type, std::vector<Word> fields, bool is_long);

  int wait_ = -1;
};

/// Of the first PE.
std::vector<Word> words_at(const engine::Outcome& outcome, std::int32_t address, int count);
std::vector<float> floats_at(const engine::Outcome& outcome, std::int32_t address, int count);

/// PEs that go through passes of random operations, in which every kind of descriptor and task has
/// a part. At the pass `turn`, if there is one, some of them get another length or another address.
Image random_operations(unsigned seed, int passes, int turn = -1);

}  // namespace weft::test
