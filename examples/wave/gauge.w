// A tide gauge: it stands in one cell of a PE's block, and remembers what passed.

struct Gauge {
  // Set by the host.
  xp row, column;
  sp threshold;

  // What it saw.
  xp arrival;  // The first step at which the water stood over the threshold, or -1.
  sp lowest, highest;
};

Gauge gauge = {.arrival = -1};

function read_gauge(xp step, sp height) {
  if (gauge.arrival < 0 && height > gauge.threshold) gauge.arrival = step;
  gauge.lowest = min(gauge.lowest, height);
  gauge.highest = max(gauge.highest, height);
}
