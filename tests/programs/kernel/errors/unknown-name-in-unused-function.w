sp total;
function sized(xp n) { sp scratch[n]; }
function spare(sp a[]) { totl = a[0]; }  // expect-error: unknown-name
function also_sized(xp n) { sp scratch[n]; }
