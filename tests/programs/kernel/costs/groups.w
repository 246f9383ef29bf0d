sp rows[3][9], store[8];
sp fifo q = {.mem=store};
phase "short" i in [0, 3) j in [0, 8) rows[i][j] = 1;  // expect-phase: short 9
phase "long" i in [0, 3) j in [0, 9) rows[i][j] = 1;  // expect-phase: long 15
phase "whole" j in [0, 4) q[] <- rows[0][j];  // expect-phase: whole 5
phase "part" j in [0, 1) rows[1][j] = q[];  // expect-phase: part 5
phase "added" j in [0, 1) rows[1][j] += q[];  // expect-phase: added 4
