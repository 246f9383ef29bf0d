// A function is really called only if it is not `inline`, and live code calls it from two places.
// tune: scalar.call=100 compiler.indexes_by_loads=0
sp x;
xp t, a[2];
function once(sp v) { return v + 1; }
inline function marked(sp v) { return v + 1; }
function twice() { x += 1; }
function saves(sp v) { xp k = 1; x += v; }
function first(xp row[]) { t += row[0]; }

phase "once" x = once(x);                     // expect-phase: once 1
if (false) x = once(x);
phase "marked" x = marked(marked(x));         // expect-phase: marked 2
phase "twice" twice();                        // expect-phase: twice 201
// Three words are saved, and restored.
phase "saves" saves(x);                       // expect-phase: saves 208
// The address of its array is known only in the run: one step, and the index register.
phase "lent" first(a);                        // expect-phase: lent 202
twice();
saves(x);
first(a);
