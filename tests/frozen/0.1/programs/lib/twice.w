function twice(sp x) { return 2 * x; }
