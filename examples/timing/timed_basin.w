// Shallow water in a rotating basin, for shallow-water.csv. A PE holds one cell, so all of its
// arithmetic is scalar and each transfer is a single wavelet. The shore answers with zeros.

import id_registers;

xp param STEPS;

sp socket rightward, leftward, upward, downward;

struct sides_t { sp left, right, below, above; };

// The host may set these. They are variables, so they compete for the registers.
sp depth = 1.0;
sp pull_x = 0.1, pull_y = 0.1;    // The speed that a unit of slope adds in a step.
sp drain_x = 0.1, drain_y = 0.1;  // The level that a unit of outflow takes away in a step.
sp turn = 0.02, drag = 0.0001;    // The angle of rotation in a step, and a quarter of its square.
sp damping = 0.9999;              // 1 / (1 + drag).
sp open_x = 1.0, open_y = 1.0;    // Zero closes the cell's right side, or its top.

sp level;             // Of the surface, above its rest.
sp speed_x, speed_y;  // Through the right side, and through the top.

// Each step leaves a record of what it worked from.
struct { struct sides_t levels, speeds, flows; } record;

main {
  struct sides_t levels, speeds;

  level = 0.001 * (column_id[0] - row_id[0]);  // The surface starts tilted.

  ∀step in [0, STEPS) {
    parallel {
      rightward[] <- level; leftward[] <- level; upward[] <- level; downward[] <- level;
      levels.left <- rightward[]; levels.right <- leftward[];
      levels.below <- upward[]; levels.above <- downward[];
    }

    // Water speeds up downhill, and the rotation turns it. Adding zero turns a -0 into 0.
    sp new_x = speed_x - pull_x * (levels.right - level);
    sp new_y = speed_y - pull_y * (levels.above - level);
    new_x = damping * (new_x - drag * speed_x + turn * speed_y);
    new_y = damping * (new_y - drag * speed_y - turn * speed_x);
    new_x = open_x * new_x + 0.0;
    new_y = open_y * new_y + 0.0;

    parallel {
      rightward[] <- new_x; leftward[] <- new_x; upward[] <- new_y; downward[] <- new_y;
      speeds.left <- rightward[]; speeds.right <- leftward[];
      speeds.below <- upward[]; speeds.above <- downward[];
    }

    // The flow through a side carries the height of the cell that it comes from.
    sp here = depth + level;
    sp left = depth + levels.left, right = depth + levels.right;
    sp below = depth + levels.below, above = depth + levels.above;

    sp forth_left = max(speeds.left, 0.0), back_left = min(speeds.left, 0.0);
    sp forth_right = max(new_x, 0.0), back_right = min(new_x, 0.0);
    sp forth_below = max(speeds.below, 0.0), back_below = min(speeds.below, 0.0);
    sp forth_above = max(new_y, 0.0), back_above = min(new_y, 0.0);

    sp flow_left = forth_left * left + back_left * here;
    sp flow_right = forth_right * here + back_right * right;
    sp flow_below = forth_below * below + back_below * here;
    sp flow_above = forth_above * here + back_above * above;

    level -= drain_x * (flow_right - flow_left) + drain_y * (flow_above - flow_below);
    speed_x = new_x;
    speed_y = new_y;

    record.levels = {levels.left, levels.right, levels.below, levels.above};
    record.speeds = {speeds.left, new_x, speeds.below, new_y};
    record.flows = {flow_left, flow_right, flow_below, flow_above};
  }
}
