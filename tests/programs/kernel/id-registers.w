xp row[1] address(0x7c45);
xp ids[2] address(0x7c45);
sp a[4];
i in [0, 4) a[i] = row[0];
k in [0, 2) assert(ids[k] == 0);
assert(a[3] == 0);
