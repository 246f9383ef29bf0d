sp socket s;
s[] <- 1;
