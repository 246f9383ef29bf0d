sp socket from, to;
sp weights[3];
xp stuck;

∀k in [0, ∞) to[] <- weights[k % 3] * from[];
main { if (stuck == 1) weights[stuck + 2] = 0; }
