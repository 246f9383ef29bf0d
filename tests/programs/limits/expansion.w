// Each call is expanded in place.
xp n;
function f0() { n += 1; } function f1() { f0(); f0(); f0(); f0(); f0(); f0(); f0(); f0(); } function f2() { f1(); f1(); f1(); f1(); f1(); f1(); f1(); f1(); } function f3() { f2(); f2(); f2(); f2(); f2(); f2(); f2(); f2(); } function f4() { f3(); f3(); f3(); f3(); f3(); f3(); f3(); f3(); } function f5() { f4(); f4(); f4(); f4(); f4(); f4(); f4(); f4(); } function f6() { f5(); f5(); f5(); f5(); f5(); f5(); f5(); f5(); } function f7() { f6(); f6(); f6(); f6(); f6(); f6(); f6(); f6(); } f7();  // expect-error: too-large
