struct point { sp x; xp tags[2]; };
xp m[2][2] = {1, 2, 3, 4}, n;
struct point p = {0.5, {8, 9}};
function clear() -> xp { m[0][0] = 0; return 5; }
print("m =", m);        // expect-print: m = [[1, 2], [3, 4]]
print(p);               // expect-print: {x = 0.5, tags = [8, 9]}
print(n, m[n++], m[n]); // expect-print: 0 [1, 2] [3, 4]
print(m[0], clear());   // expect-print: [1, 2] 5
phase "free" print(m[n], p);  // expect-phase: free 0
