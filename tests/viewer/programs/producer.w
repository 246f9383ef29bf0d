// </script><img src=x id=injected> stays a comment.
i32 param N;
sp socket out;
sp next = 0.5;

main {
  phase "<b id=injected>send</b>" forall k in [0, N) {
    out[] <- next;
    next += 1;
  }
  print("<i id=injected>sent</i>");
}
