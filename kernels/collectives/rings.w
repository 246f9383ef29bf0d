// Reduce-scatter, all-gather, and the allreduce that is one and then the other. rings.paint paints
// the routes, and chunks.w says which part of a vector is whose.
//
// A reduce-scatter goes round every column, which leaves each row its band, and then round every
// row. An all-gather undoes those steps in the opposite order.
//
// Every PE must make the same calls in the same order, with the same length of at least 1.

import chunks, combine, laps, buses;

xp const PART_FIRST = 0, PART_MIDDLE = 1, PART_LAST = 2;
xp param ROW_PART, COLUMN_PART;  // Where this PE lies in its row, and in its column.

// What the choice of a lap needs to know of the machine. The defaults are safe on any.
xp param DUPLEX = 1;           // 0 if a core cannot send and receive at full speed at once.
i32 param BUFFERED_CHUNK = 6;  // Wavelets that fit between two cores. Too many can deadlock.
i32 param STEP_CYCLES = 24;    // For each PE, by which steps are slower than two trips.
i32 param LONG_CHUNK = 88;     // From here the half of a chunk that a step saves pays for the step.

sp socket row_onward, column_onward;  // From each PE to the next,
sp socket row_back, column_back;      // and from the last to the first.
sp socket bus_right, bus_left, bus_up, bus_down;

// Leaves in this PE's chunk the SUM, MAX or MIN of that chunk on all PEs. The rest may change too.
inline function reduce_scatter(sp values[], i32 length, xp reduction) {
  if (GRID_ROWS > 1) {
    scatter_line(values, 0, length, length, reduction,
                 GRID_ROWS, own_row(), COLUMN_PART, column_onward, column_back);
  }
  if (GRID_COLUMNS > 1) {
    scatter_line(values, GRID_ROWS > 1 ? band_start(length) : 0,
                 GRID_ROWS > 1 ? band_end(length) : length, (length - 1) / GRID_ROWS + 1, reduction,
                 GRID_COLUMNS, own_column(), ROW_PART, row_onward, row_back);
  }
}

// Gives every PE each chunk as its owner has it.
inline function all_gather(sp values[], i32 length) {
  if (GRID_COLUMNS > 1) {
    gather_line(values, GRID_ROWS > 1 ? band_start(length) : 0,
                GRID_ROWS > 1 ? band_end(length) : length, (length - 1) / GRID_ROWS + 1,
                GRID_COLUMNS, own_column(), ROW_PART, row_onward, row_back, bus_right, bus_left);
  }
  if (GRID_ROWS > 1) {
    gather_line(values, 0, length, length,
                GRID_ROWS, own_row(), COLUMN_PART, column_onward, column_back, bus_up, bus_down);
  }
}

// Gives every PE the SUM, MAX or MIN of all their values, the same to the last bit.
inline function ring_allreduce(sp values[], i32 length, xp reduction) {
  reduce_scatter(values, length, reduction);
  all_gather(values, length);
}

// One row or column works on the values in [low, high). No line has more of them than `most`, which
// is a constant if the caller's length is. Then only one kind of lap is compiled.
inline function scatter_line(sp values[], i32 low, i32 high, i32 most, xp reduction,
                             i32 pes, i32 place, xp part, socket onward, socket back) {
  if (part == PART_FIRST)
    fastest_lap(values, low, high, most, reduction, pes, 0, 1, back, onward);
  else if (part == PART_LAST)
    fastest_lap(values, low, high, most, reduction, pes, pes - 1, 0, onward, back);
  else
    fastest_lap(values, low, high, most, reduction, pes, place, 0, onward, onward);
}

inline function fastest_lap(sp values[], i32 low, i32 high, i32 most, xp reduction,
                            i32 pes, i32 place, xp is_first, socket from, socket onward) {
  // A ring that was quite full could not move. Steps save the time of one chunk.
  if (most < BUFFERED_CHUNK * pes)
    lap_together(values, low, high, reduction, pes, place, is_first, from, onward);
  else if (DUPLEX && most >= STEP_CYCLES * pes * pes)
    lap_in_steps(values, low, high, reduction, pes, is_first ? pes - 1 : place - 1, from, onward);
  else
    lap_in_order(values, low, high, reduction, pes, place, is_first, from, onward);
}

inline function gather_line(sp values[], i32 low, i32 high, i32 most, i32 pes, i32 place, xp part,
                            socket onward, socket back, socket forward, socket backward) {
  if (DUPLEX && most >= LONG_CHUNK * pes) {
    if (part == PART_FIRST)
      lap_in_steps(values, low, high, OVERWRITE, pes, 0, back, onward);
    else if (part == PART_LAST)
      lap_in_steps(values, low, high, OVERWRITE, pes, pes - 1, onward, back);
    else
      lap_in_steps(values, low, high, OVERWRITE, pes, place, onward, onward);
  } else {
    if (part == PART_FIRST)
      spread_on_buses(values, low, high, pes, 0, 1, 0, forward, backward);
    else if (part == PART_LAST)
      spread_on_buses(values, low, high, pes, pes - 1, 0, 1, forward, backward);
    else
      spread_on_buses(values, low, high, pes, place, 0, 0, forward, backward);
  }
}
