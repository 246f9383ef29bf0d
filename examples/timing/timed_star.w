// The five-point stencil of stencil-star.csv, in four variants. There is no shore, so a PE on the
// grid's edge skips the transfers that would leave it.

import id_registers;
import timestamp;

xp param SIDE;    // PEs along each side of the grid.
xp param BX, BY;  // Columns and rows of a block.
xp param VARIANT;

xp const MULTIPLY_ADDS = 0;  // Updates with multiply-adds, and copies the new block back.
xp const ADDS = 1;           // Updates with adds between two scalings, and copies it back.
xp const UNROLLED = 2;       // The same without the copy: a pass sweeps from u to v and back.
xp const SWAPPED = 3;        // A pass is one sweep either way, and trades all four edges at once.

xp const LEFT = 0, RIGHT = 1, BOTTOM = 2, TOP = 3;
xp const SWEEPS = 8;
xp const pitch = BX + 2, size = (BY + 2) * pitch;
xp const right_halo = pitch + BX + 1, top_halo = (BY + 1) * pitch + 1;  // Their first points.

sp socket rightward, leftward, upward, downward;

sp u[size], v[size];  // Each is a block inside a halo one point wide.
struct { xp x, y; } place;
u16 exchanged[SWEEPS][3], updated[SWEEPS + 1][3];  // Timestamps.
xp sweep;

// The host reads these.
u16 sent[4], received[4];  // Points, by side.
u16 sweeps_done[1];
u32 halo_cycles, update_cycles;  // Summed over the sweeps.

let i in [1, BY + 1), j in [1, BX + 1);

// The points along each side of a block are counted as they go, as in the published programs.
function send(sp block[size], xp side, xp first, socket link) {
  if (side <= RIGHT) ∀k in [0, BY) link[] <- block[first + k * pitch];
  else ∀k in [0, BX) link[] <- block[first + k];
  sent[side] += side <= RIGHT ? BY : BX;
}

function take(sp block[size], xp side, xp first, socket link) {
  if (side <= RIGHT) ∀k in [0, BY) block[first + k * pitch] <- link[];
  else ∀k in [0, BX) block[first + k] <- link[];
  received[side] += side <= RIGHT ? BY : BX;
}

function send_right(sp b[]) { if (place.x + 1 < SIDE) send(b, RIGHT, pitch + BX, rightward); }
function send_left(sp b[]) { if (place.x > 0) send(b, LEFT, pitch + 1, leftward); }
function send_down(sp b[]) { if (place.y > 0) send(b, BOTTOM, pitch + 1, downward); }
function send_up(sp b[]) { if (place.y + 1 < SIDE) send(b, TOP, BY * pitch + 1, upward); }

function take_left(sp b[]) { if (place.x > 0) take(b, LEFT, pitch, rightward); }
function take_right(sp b[]) { if (place.x + 1 < SIDE) take(b, RIGHT, right_halo, leftward); }
function take_above(sp b[]) { if (place.y + 1 < SIDE) take(b, TOP, top_halo, downward); }
function take_below(sp b[]) { if (place.y > 0) take(b, BOTTOM, 1, upward); }

function exchange(sp b[size]) {
  if (VARIANT == SWAPPED) {
    parallel {
      send_right(b); take_left(b); send_left(b); take_right(b);
      send_down(b); take_above(b); send_up(b); take_below(b);
    }
  } else {
    parallel { send_right(b); take_left(b); }
    parallel { send_left(b); take_right(b); }
    parallel { send_down(b); take_above(b); }
    parallel { send_up(b); take_below(b); }
  }
  timestamp(exchanged[sweep]);
}

function add_neighbour(sp from[size], sp to[size], xp offset) {
  if (VARIANT == MULTIPLY_ADDS) ∀i ∀j to[i * pitch + j] += 0.125 * from[i * pitch + j + offset];
  else ∀i ∀j to[i * pitch + j] += from[i * pitch + j + offset];
}

// A point keeps half of its value, and gets an eighth of each neighbour's.
function update(sp from[size], sp to[size]) {
  sp const own = VARIANT == MULTIPLY_ADDS ? 0.5 : 4.0;
  ∀i ∀j to[i * pitch + j] = own * from[i * pitch + j];
  add_neighbour(from, to, -1);
  add_neighbour(from, to, 1);
  add_neighbour(from, to, -pitch);
  add_neighbour(from, to, pitch);
  if (VARIANT != MULTIPLY_ADDS) ∀i ∀j to[i * pitch + j] *= 0.125;
  if (VARIANT <= ADDS) ∀i ∀j from[i * pitch + j] = to[i * pitch + j];
}

function move_edge(xp first, xp step, xp count) {
  ∀k in [0, count) u[first + k * step] = v[first + k * step];
  ∀k in [0, count) v[first + k * step] = 0.0;
}

// Every variant leaves the same memory: the answer in both arrays, and the last halo round u.
function end_sweep() {
  sweep += 1;
  sweeps_done[0] = sweep;
  if (VARIANT > ADDS) if (sweep == SWEEPS) {
    ∀i ∀j v[i * pitch + j] = u[i * pitch + j];
    move_edge(pitch, pitch, BY);
    move_edge(right_halo, pitch, BY);
    move_edge(1, 1, BX);
    move_edge(top_halo, 1, BX);
  }
  timestamp(updated[sweep]);
}

function sweep_once(sp from[size], sp to[size]) {
  exchange(from);
  update(from, to);
  end_sweep();
}

function sweep_with_swaps() {
  sp current[size] address(&u);
  u16 front = u.base, back = v.base;
  while (sweep < SWEEPS) {
    current.base = front;
    exchange(current);
    if (sweep % 2 == 0) update(u, v); else update(v, u);
    u16 old = front;
    front = back;
    back = old;
    end_sweep();
  }
}

// A token goes down a line of PEs and back up. Each PE goes on once it has passed the token up, so
// they start one after another, and the first exchanges include the wait for the later ones.
function line_up(xp at, socket down, socket up) {
  sp token = 1.0;
  if (at < SIDE - 1) token = down[];
  if (at > 0) down[] <- token;
  if (at > 0) token = up[];
  if (at < SIDE - 1) up[] <- token;
}

main {
  xp x = column_id[0], y = row_id[0];
  place = {x, y};
  sp height = x + y;
  ∀i ∀j u[i * pitch + j] = height;

  start_counter();
  line_up(x, leftward, rightward);
  line_up(y, downward, upward);
  timestamp(updated[0]);

  if (VARIANT == SWAPPED) sweep_with_swaps();
  else while (sweep < SWEEPS) {
    sweep_once(u, v);
    if (VARIANT == UNROLLED) if (sweep < SWEEPS) sweep_once(v, u);
  }

  ∀s in [0, SWEEPS) {
    halo_cycles += elapsed(updated[s], exchanged[s]);
    update_cycles += elapsed(exchanged[s], updated[s + 1]);
  }
}
