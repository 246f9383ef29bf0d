// The Fourier transform of N complex points within one PE, by radix-2 Cooley-Tukey.
xp param N;

xp const STAGES = log2(N);
sp const PI = 3.14159265;

sp twiddle_re[N / 2], twiddle_im[N / 2];  // Twiddle k is exp(-2πik / N).
xp reversed[N];                           // Each index with its bits in reverse order.

function make_tables() {
  ∀k ∈ [0, N / 2) {
    sp angle = -2 * PI / N * k;
    twiddle_re[k] = cos(angle);
    twiddle_im[k] = sin(angle);
  }
  ∀stage ∈ [0, STAGES) {
    xp done = 1 << stage, bit = N / 2 >> stage;
    ∀k ∈ [0, done) reversed[done + k] ← reversed[k] + bit;
  }
}

function fft(sp x_re[N], sp x_im[N]) {
  sp t_re[N], t_im[N];

  phase "reorder" {
    t_re = x_re;
    t_im = x_im;
    ∀k ∈ [0, N) {
      x_re[reversed[k]] = t_re[k];
      x_im[reversed[k]] = t_im[k];
    }
  }

  // A stage joins pairs of transforms of `half` points: with t the second times the twiddles, they
  // become the first plus t and the first minus t. Each line is one vector instruction.
  phase "butterflies" ∀stage ∈ [0, STAGES) {
    xp half = 1 << stage, stride = N / 2 >> stage;
    let pair ∈ [0, N, 2 * half), k ∈ [0, half);

    ∀pair, k t_re[pair + k] ← twiddle_re[k * stride] * x_re[pair + half + k];
    ∀pair, k t_re[pair + k] -= twiddle_im[k * stride] * x_im[pair + half + k];
    ∀pair, k t_im[pair + k] ← twiddle_re[k * stride] * x_im[pair + half + k];
    ∀pair, k t_im[pair + k] += twiddle_im[k * stride] * x_re[pair + half + k];

    ∀pair, k x_re[pair + half + k] ← x_re[pair + k] - t_re[pair + k];
    ∀pair, k x_im[pair + half + k] ← x_im[pair + k] - t_im[pair + k];
    ∀pair, k x_re[pair + k] += t_re[pair + k];
    ∀pair, k x_im[pair + k] += t_im[pair + k];
  }
}
