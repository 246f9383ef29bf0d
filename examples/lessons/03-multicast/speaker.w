sp socket news;

main { news[] <- 7; }
