// The descriptors of iterators and streams, and the shapes that they name.
#include <algorithm>
#include <cstring>

#include "languages/tungsten/lower/lowering.hpp"

namespace weft::tungsten {

void Lowering::reserve_descriptors(const Tree& tree) {
  for (const DescriptorDeclaration& descriptor : tree.descriptors) {
    descriptors_.push_back(registers_.take_words(descriptor_words));
    locals_[descriptor.holder] = descriptors_.back();
    kernel_.descriptor_names[descriptors_.back()] = descriptor.holder->name;
    if (descriptor.walk.levels.size() > 1) code_.nested_walks.insert(descriptors_.back());
  }
}

/// An iterator stands at its first element when the run starts.
void Lowering::load_descriptors(const Tree& tree) {
  for (const auto& [holder, array, walk] : tree.descriptors) {
    // A stream names nothing yet, and an array in a dead branch has no place.
    if (array == nullptr || !memory_.holds(*array)) continue;
    if (memory_.is_machine_register(*array)) {
      fail(Code{"bad-address"}, holder->span,
           "`{}` lies on machine registers, so no iterator can walk it", array->name);
    }
    const Bits head = descriptor_head(add_shape(walk, holder->span), memory_.address(*array));
    std::memcpy(&kernel_.registers.end()[address_of(*holder)], &head, sizeof head);
  }
}

Operand Lowering::channel_of(const Expr& channel) const {
  Operand operand = channel.channel;
  if (channel.is_described()) operand.value = descriptors_[operand.value];
  return operand;
}

/// Only live code gives a socket a shape, and with that an input queue.
Operand Lowering::descriptor_for(const Expr& shape) {
  const Operand& channel = shape.channel;
  const auto known = std::ranges::find(kernel_.shapes, channel, &DescriptorShape::channel);
  if (known != kernel_.shapes.end())
    return immediate(Type::u32, descriptor_head(static_cast<int>(known - kernel_.shapes.begin())));
  const bool is_socket = channel.kind == Operand::Kind::socket;
  if (is_socket) described_sockets_.emplace(channel.value, shape.span);
  const std::string& name =
      is_socket ? kernel_.sockets[channel.value].name : kernel_.fifos[channel.value].name;
  return immediate(Type::u32, descriptor_head(add_shape({name, channel}, shape.span)));
}

int Lowering::add_shape(DescriptorShape shape, const Span& span) {
  if (std::ssize(kernel_.shapes) == max_shapes)
    fail(Code{"too-large"}, span, "the kernel has more than {} iterators", max_shapes);
  kernel_.shapes.push_back(std::move(shape));
  return static_cast<int>(kernel_.shapes.size()) - 1;
}

}  // namespace weft::tungsten
