// Leave in `before` the sum of the parts of all the PEs to the left of this one.
xp param W, N;
sp socket link;
xp column address(0x7c46);

sp part[N];
sp before[N];

main {
}
