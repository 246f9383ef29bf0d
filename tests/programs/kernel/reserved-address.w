sp before[4];
sp fixed[4] address(2 + 2);
sp banked[2] bank(6);
i in [0, 4) fixed[i] = 1;
assert(fixed.base == 4 && before.base == 12 && banked.base % 8 == 6 && before[2] == 0);
