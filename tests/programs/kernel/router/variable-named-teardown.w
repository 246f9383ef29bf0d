socket s;
wv teardown = {7, 0};
s[] <- control(teardown);
wv got = s[];
assert(got.low == 7);
