// Operands that are descriptors. image/descriptor.hpp says what those hold.
#include "fabric/core/datapath.hpp"

namespace weft::fabric {
namespace {

/// Throws unless the descriptor names memory, a FIFO, or a socket that has this queue.
const DescriptorShape& usable_shape(const Frame& frame, const Operand& descriptor,
                                    std::optional<QueueId> Socket::*queue) {
  const DescriptorShape* shape = frame.shape_of(descriptor.value);
  if (shape == nullptr) throw Fault{.kind = Fault::Kind::descriptor};
  if (is_socket(shape->channel) && !(frame.kernel().sockets[shape->channel.value].*queue))
    throw Fault{.kind = Fault::Kind::descriptor, .text = shape->name};
  return *shape;
}

/// Moves a walk on, and returns the element that it was at; null if that is out of bounds.
Word* take_step(const Datapath& path, const Operand& descriptor, const DescriptorShape& shape,
                bool writes) {
  const Frame& frame = path.frame;
  const std::int64_t offset = frame.step(descriptor.value, shape);
  const std::int64_t address = *frame.at(descriptor.value + descriptor_array_word) + offset;
  if (!shape.is_in_array(offset)) {
    path.stray({.kind = Fault::Kind::index,
                .value = offset / words_of(shape.type),
                .bound = shape.elements,
                .text = shape.name},
               writes);
  } else if (!frame.holds(address, shape.type)) {
    path.stray({.kind = Fault::Kind::address, .value = address, .text = shape.name}, writes);
  } else {
    return frame.at(address);
  }
  return nullptr;
}

}  // namespace

Bits Datapath::read_described(const Operand& source) {
  const DescriptorShape& shape = usable_shape(frame, source, &Socket::input);
  const Operand& channel = shape.channel;
  if (is_socket(channel)) ++runs[threads().instruction(running).tally + 1];
  if (channel.is_channel()) return receive({channel.kind, source.type, channel.value});
  const Word* element = take_step(*this, source, shape, false);
  if (element == nullptr) return 0;
  return words_of(shape.type) == 1 ? *element : load(element, shape.type);
}

void Datapath::write_described(const Operand& destination, Bits value, int cycles) {
  const DescriptorShape& shape = usable_shape(frame, destination, &Socket::output);
  const Operand& channel = shape.channel;
  if (is_socket(channel)) ++runs[threads().instruction(running).tally + 2];
  if (channel.is_channel())
    return send({channel.kind, destination.type, channel.value}, {value}, cycles);
  if (Word* element = take_step(*this, destination, shape, true)) store(element, shape.type, value);
}

Tick run_described(Datapath& path, const Decoded& instruction) {
  const Channels channels = channels_of(instruction, path.frame);
  if (const Tick ready = path.gates.ready(channels); ready > path.time) return ready;
  if (instruction.contested) check_queues_unshared(path, channels);

  const auto fetch = [&](const Operand& source) {
    return source.is_channel() ? path.receive(source) : path.frame.read(source);
  };
  const std::array in{fetch(instruction.a), fetch(instruction.b), fetch(instruction.c)};
  const Bits result = checked_compute(instruction.op, instruction.type, in[0], in[1], in[2]);
  if (instruction.destination.is_channel()) {
    path.send(instruction.destination, {result}, instruction.cycles);
  } else {
    path.frame.write(instruction.destination, result);
  }
  if (channels.source_count > 0) path.threads().note_read(path.running);
  path.count(instruction);
  return path.retire(instruction.cycles);
}

}  // namespace weft::fabric
