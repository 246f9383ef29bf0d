// Leave in `before` the sum of the parts of all the PEs to the left of this one.
xp param W, N;
sp socket link;
import id_registers;

sp part[N];
sp before[N];

main {
}
