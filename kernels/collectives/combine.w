// The three ways in which a reduction combines values. `reduction` is always a constant, so each
// function below compiles to one vector instruction.

xp const SUM = 0, MAX = 1, MIN = 2;

// Combines the values of the range [first, end, step) with those that arrive. It does so `times`
// over, for vectors that arrive one after another.
inline function combine_into(sp values[], i32 first, i32 end, i32 step, i32 times, xp reduction,
                             socket from) {
  let t in [0, times), k in [first, end, step);
  if (reduction == SUM) ∀t ∀k values[k] <+- from[];
  if (reduction == MAX) ∀t ∀k values[k] <- max(from[], values[k]);
  if (reduction == MIN) ∀t ∀k values[k] <- min(from[], values[k]);
}

// The same, but each result is sent on at once instead of being stored.
inline function combine_onward(sp values[], i32 first, i32 end, i32 step, xp reduction,
                               socket from, socket onward) {
  let k in [first, end, step);
  if (reduction == SUM) ∀k onward[] <- from[] + values[k];
  if (reduction == MAX) ∀k onward[] <- max(from[], values[k]);
  if (reduction == MIN) ∀k onward[] <- min(from[], values[k]);
}
