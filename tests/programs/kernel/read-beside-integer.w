// The place decides how an untyped socket is read, even past an integer operand.
socket s;
xp const N = 4;
xp n = 3;
s[] <- 10.0;
sp mean = s[] / N;
s[] <- 2.5;
sp scaled = -(n * s[] + N);
assert(mean == 2.5 && scaled == -11.5);
s[] <- 10;
xp whole = s[] / N;
s[] <- 10;
sp cast = (xp)(s[] + n);
s[] <- 10;
s[] <- s[] + n;
assert(whole == 2 && cast == 13 && (xp)s[] == 13);
