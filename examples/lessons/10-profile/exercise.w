// Two of these three loops take several times as long as they need to.
xp param ROWS, COLUMNS;
sp socket result;

struct settings_t { sp gain; };
struct settings_t settings;
sp u[ROWS][COLUMNS];

main {
  let i in [0, ROWS), j in [0, COLUMNS);
  sp total;

  forall i, j u[i][j] += 1;
  forall i, j u[i][j] *= settings.gain;
  forall i, j total = sum u[i][j] * u[i][j];
  result[] <- total;
}
