// Each of these is right for some call.
struct pair { sp x, y; } p;
let i in [0, 4), j in [i, 4);
function sized(xp n) { sp scratch[n]; }             // expect-note: unused-function
function copies(sp a[]) { sp b[7]; b = a; }         // expect-note: unused-function
function counted(sp a[n], xp n) { a[i] = n; }       // expect-note: unused-function
function relay(socket s, sp fifo q) { s[] <- q[]; }  // expect-note: unused-function
function whole() { return p; }                      // expect-note: unused-function
function rows(sp m[][]) { counted(m[5], 3); }       // expect-note: unused-function
