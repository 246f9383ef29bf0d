// However the counter is read, low word first, a carry never falls between its words.
import arch_hdr;
union stamp { u16 words[3]; u32 halves[2]; };
union stamp counter address(CE_TSC_ADDR), got;
u16 mode[1] address(CE_PERF_CNTR_CTRL_ADDR);

// Starts the counter `lead` cycles before a carry into both upper words.
function start(u16 lead) {
  mode[0] = 0;
  counter.words[0] = 65535 - lead;
  counter.words[1] = 65535;
  counter.words[2] = 0;
  mode[0] = 4;
}

function check() {
  if (got.words[0] > 30000) assert(got.words[1] == 65535 && got.words[2] == 0);
  else assert(got.words[1] == 0 && got.words[2] == 1);
}

main {
  // Until the low word is read, the others are live. Writing it is not reading it.
  start(0);
  assert(counter.words[2] == 1);

  ∀lead in [0, 48) {
    start(lead);
    got.words[0] = counter.words[0];
    got.words[1] = counter.words[1];
    got.words[2] = counter.words[2];
    check();

    start(lead);
    ∀k in [0, 3) got.words[k] = counter.words[k];  // expect-note: scalar-loop
    check();

    start(lead);
    got.halves[0] = counter.halves[0];
    got.halves[1] = counter.halves[1];
    check();

    start(lead);
    got = counter;
    check();

    // The threads of a PE share the latch.
    start(lead);
    got.words[0] = counter.words[0];
    parallel {
      got.words[1] = counter.words[1];
      got.words[2] = counter.words[2];
    }
    check();
  }
}
