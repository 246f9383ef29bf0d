// The five-point stencil of stencil.paint, in its two variants. Each PE holds a square block in a
// flat array. There is no shore, so a PE on the grid's edge skips the transfers that would leave it.

import timestamp;

xp param SIDE;           // PEs along each side of the grid.
xp param B;              // Points along each side of a block.
xp param MULTIPLY_ADDS;  // Picks the variant.
xp param SWEEPS = 8;

xp const pitch = B + 2;

sp socket rightward, leftward, upward, downward;
import id_registers;

sp u[pitch * pitch], next[pitch * pitch];
u32 sent, received;
u32 halo_cycles, update_cycles;  // Summed over the sweeps.

let i in [1, B + 1), j in [1, B + 1);

inline function send_right() { if (column_id[0] < SIDE - 1) { ∀i rightward[] <- u[i * pitch + B]; sent += 1; } }
inline function send_left() { if (column_id[0] > 0) { ∀i leftward[] <- u[i * pitch + 1]; sent += 1; } }
inline function send_up() { if (row_id[0] < SIDE - 1) { ∀j upward[] <- u[B * pitch + j]; sent += 1; } }
inline function send_down() { if (row_id[0] > 0) { ∀j downward[] <- u[pitch + j]; sent += 1; } }

inline function take_left() { if (column_id[0] > 0) { ∀i u[i * pitch] <- rightward[]; received += 1; } }
inline function take_right() { if (column_id[0] < SIDE - 1) { ∀i u[i * pitch + B + 1] <- leftward[]; received += 1; } }
inline function take_below() { if (row_id[0] > 0) { ∀j u[j] <- upward[]; received += 1; } }
inline function take_above() { if (row_id[0] < SIDE - 1) { ∀j u[(B + 1) * pitch + j] <- downward[]; received += 1; } }

inline function exchange_at_once() {
  parallel {
    send_right(); send_left(); send_up(); send_down();
    take_left(); take_right(); take_below(); take_above();
  }
}

inline function exchange_by_direction() {
  parallel { send_right(); take_left(); }
  parallel { send_left(); take_right(); }
  parallel { send_up(); take_below(); }
  parallel { send_down(); take_above(); }
}

inline function update_by_adds(xp sweep) {
  ∀i ∀j next[i * pitch + j] = 4.0 * u[i * pitch + j];
  ∀i ∀j next[i * pitch + j] += u[i * pitch + j - 1];
  ∀i ∀j next[i * pitch + j] += u[i * pitch + j + 1];
  ∀i ∀j next[i * pitch + j] += u[(i - 1) * pitch + j];
  ∀i ∀j next[i * pitch + j] += u[(i + 1) * pitch + j];
  ∀i ∀j next[i * pitch + j] *= 0.125;

  u16 old = u.base;
  u.base = next.base;
  next.base = old;

  // The host reads an array where it was declared, so leave the answer in both.
  if (sweep == SWEEPS - 1) ∀i ∀j next[i * pitch + j] = u[i * pitch + j];
}

inline function update_by_multiply_adds() {
  ∀i ∀j next[i * pitch + j] = 0.5 * u[i * pitch + j];
  ∀i ∀j next[i * pitch + j] += 0.125 * u[i * pitch + j - 1];
  ∀i ∀j next[i * pitch + j] += 0.125 * u[i * pitch + j + 1];
  ∀i ∀j next[i * pitch + j] += 0.125 * u[(i - 1) * pitch + j];
  ∀i ∀j next[i * pitch + j] += 0.125 * u[(i + 1) * pitch + j];
  ∀i ∀j u[i * pitch + j] = next[i * pitch + j];
}

main {
  u16 started[3], exchanged[3], updated[3];

  start_counter();
  ∀sweep in [0, SWEEPS) {
    timestamp(started);
    if (MULTIPLY_ADDS) exchange_by_direction(); else exchange_at_once();
    timestamp(exchanged);
    if (MULTIPLY_ADDS) update_by_multiply_adds(); else update_by_adds(sweep);
    timestamp(updated);

    halo_cycles += elapsed(started, exchanged);
    update_cycles += elapsed(exchanged, updated);
  }
}
