// A payload is converted from its socket's type, whatever it is taken as.
xp socket narrow, whole;
forever dispatch(narrow) { wavelet(i32 v) { print("wide", v); } }  // expect-print: wide -3
forever dispatch(whole) { wavelet(sp v) { print("real", v / 2); } }  // expect-print: real -1.5
narrow[] <- -3;
whole[] <- -3;
