// params: N=40000
xp param N;  // expect-error: bad-param
