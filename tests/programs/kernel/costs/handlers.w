// A handler is a task, and not a microthread, even where it stands in a `parallel`. So it neither
// loads a microthread's descriptors nor resumes.
// tune: scalar.resume=1000 compiler.descriptor_load=100 compiler.transfer_set_up=10
xp socket question;
xp store[1];
xp fifo answer = {.mem=store};
question[] <- 1;
parallel {
  forever dispatch(question) {
    wavelet(xp v) { phase "handler" answer[] <- v; }  // expect-phase: handler 11
  }
}
