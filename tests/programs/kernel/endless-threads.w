socket a, b, c;
i in [0, ∞) b[] <- a[];
forever { sp x = b[]; c[] <- x * 2; }
main {
  k in [0, 3) { a[] <- (sp)k; assert((sp)c[] == 2 * k); }
  print("done");  // expect-print: done
}
