// What one period did: a trace of each PE, and where each wavelet came from.
//
// A trace has an entry for each instruction that `has_values`, in the order in which the core ran
// them, whatever their threads:
//
//     its pc, the values of its steering variables, and then
//       for a scalar instruction    each value that it was steered by, or wrote to a register
//       for a vector instruction    a Resumption, the elements done before, and those done now
//       for a `begin_operation`     the words that it read, and the thread that it latched them for
//       for a `run_operation`       its thread
//                                   a count, and so many bytes of its latch; 0 if the period has
//                                     shown the latch being made
//                                   how many steps it took, and its Stop
//                                   each value that steered those steps
//
// It holds no other value, so like PEs have the same trace.
#pragma once

#include <boost/container/deque.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/ids.hpp"
#include "image/types.hpp"

namespace weft::engine::forward {

/// How a thread took up a vector instruction.
enum class Resumption : std::uint8_t {
  start,
  cursor,   ///< From a place that is part of the timing state.
  indices,  ///< From the registers of its ranges, which are values.
};

/// While a period is recorded, each data wavelet carries the number of a ticket in place of its
/// value. So a receiver learns who sent it, and the routers need not know that anything is afoot.
struct Ticket {
  enum class Origin : std::uint8_t {
    sent,       ///< The send number `ordinal` of the PE `source`.
    in_flight,  ///< It was on its way as the period began. These are the first tickets.
    stream,     ///< The word number `ordinal` of the period, from the stream `source`.
    constant,   ///< A control wavelet that was received. Its payload is the same in every period.
  };
  Bits value;
  std::uint32_t source;
  std::uint32_t ordinal : 30;
  Origin origin : 2;
};
using TicketId = std::uint32_t;
/// In blocks so large that they share few pages with anything that is freed at another time.
using Tickets = boost::container::deque<
    Ticket, void, boost::container::deque_options<boost::container::block_size<1 << 13>>::type>;

/// A number that a PE took from the machine: a register, or the clock for a phase.
struct Reading {
  std::int64_t value = 0;  ///< Of the cycle counter, all of it.
  Bits step = 0;           ///< What each period adds.
  bool is_row_id = false;
};

struct PeRecording {
  std::string trace;
  std::vector<TicketId> receives;  ///< In order.
  std::vector<Reading> readings;   ///< In order.
  std::optional<Reading> latch;    ///< The last reading of the counter's low word.
};

struct Recording {
  std::vector<PeRecording> pes;  ///< As in Fabric::tiles.
  Tickets tickets;               ///< Each comes after those that its value was made from.
  /// The payloads that are on their way as the period ends. Since the timing state has returned,
  /// the first has taken the place of ticket 0, and so on.
  std::vector<Bits*> payloads;
  std::vector<TicketId> left_in_flight;             ///< For each of those.
  std::vector<std::uint32_t> streamed_in;           ///< Words, for each input stream.
  std::vector<std::vector<TicketId>> streamed_out;  ///< For each output stream.
};

}  // namespace weft::engine::forward
