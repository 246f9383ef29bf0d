// The field is read once, and the sum sees the block as one long row.
xp param ROWS, COLUMNS;
sp socket result;

struct settings_t { sp gain; };
struct settings_t settings;
sp u[ROWS][COLUMNS];
sp flat[ROWS * COLUMNS] address(&u);

main {
  let k in [0, ROWS * COLUMNS);
  sp total, gain = settings.gain;

  forall k flat[k] += 1;
  forall k flat[k] *= gain;
  forall k total = sum flat[k] * flat[k];
  result[] <- total;
}
