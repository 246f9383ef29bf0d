socket c;
c[] <- control(none, advance);
c[] <- 1;
