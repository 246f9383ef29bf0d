sp socket ask, answer;
forever dispatch(ask) { wavelet(sp v) { answer[] <- 2 * v; } }
