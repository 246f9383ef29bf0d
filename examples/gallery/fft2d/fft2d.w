// The Fourier transform of N x N complex points. Each PE holds a block of B x B, and ends with the
// same block of the result.
//
// A 2-D transform is a 1-D transform of every row, and then of every column. A row is spread over
// P PEs, so those trade pieces until each has one whole row, transform it, and trade back.
xp param P, B;
sp socket rightward, leftward, upward, downward;
import id_registers;
import line_fft;  // N, make_tables() and fft()

sp re[B][B], im[B][B];
sp row_re[N], row_im[N];

let j ∈ [0, B);

// One direction of a trade; `step` is 1 or -1. A PE sends its pieces for the PEs ahead of it, the
// nearest first. From each PE behind it, it then keeps the first piece and passes the rest on.
function pass(sp sent[][B], sp received[][B], xp me, xp step, socket way) {
  xp end = step > 0 ? P : -1, other_end = step > 0 ? -1 : P;
  let ahead ∈ [me + step, end, step), behind ∈ [me - step, other_end, -step);

  ∀ahead ∀j way[] ← sent[ahead][j];
  ∀behind {
    ∀j received[behind][j] ← way[];
    ∀ahead ∀j way[] ← way[];
  }
}

// On a line of P PEs, piece q of PE p becomes piece p of PE q.
function trade(sp sent[][B], sp received[][B], xp me, socket forward, socket back) {
  received[me] = sent[me];
  parallel {
    pass(sent, received, me, 1, forward);
    pass(sent, received, me, -1, back);
  }
}

// Transforms the B rows that a line of PEs shares, P at a time.
function transform_rows(xp me, socket forward, socket back) {
  ∀first ∈ [0, B, P) {
    phase "gather" {
      trade(&re[first], row_re, me, forward, back);
      trade(&im[first], row_im, me, forward, back);
    }
    fft(row_re, row_im);
    phase "scatter" {
      trade(row_re, &re[first], me, forward, back);
      trade(row_im, &im[first], me, forward, back);
    }
  }
}

function transpose(sp block[B][B]) {
  sp saved[B];
  ∀i ∈ [1, B) {
    let k ∈ [0, i);
    ∀k saved[k] ← block[i][k];
    ∀k block[i][k] ← block[k][i];
    ∀k block[k][i] ← saved[k];
  }
}

main {
  phase "tables" make_tables();
  transform_rows(column_id[0], rightward, leftward);

  // With every block transposed, the same code transforms the columns.
  phase "transpose" { transpose(re); transpose(im); }
  transform_rows(row_id[0], upward, downward);
  phase "transpose" { transpose(re); transpose(im); }
}
