// The sum of three vectors, for add-pair.csv. One statement with two adds is a scalar loop, and
// two statements are two vector instructions.

import timestamp;

xp const N = 1024;

// The two sources of each vector add lie in different banks.
sp a[N] bank(0), b[N] bank(4), c[N] bank(0), total[N] bank(4);

u32 one_statement, two_statements;  // The host reads these cycles.

// A carry between two reads would tear the time, so this reads until the upper words hold still.
function steady_timestamp(u16 time[3]) {
  u16 low, middle, high;
  xp torn = 1;
  while (torn) {
    high = counter[2];
    middle = counter[1];
    low = counter[0];
    torn = middle != counter[1] || high != counter[2];
  }
  time = {low, middle, high};
}

main {
  let k in [0, N);
  u16 start[3], end[3];

  ∀k a[k] = 1.0;
  ∀k b[k] = 2.0;
  ∀k c[k] = 4.0;
  start_counter();

  steady_timestamp(start);
  ∀k total[k] = a[k] + b[k] + c[k];
  steady_timestamp(end);
  one_statement = elapsed(start, end);

  steady_timestamp(start);
  ∀k total[k] = a[k] + b[k];
  ∀k total[k] += c[k];
  steady_timestamp(end);
  two_statements = elapsed(start, end);
}
