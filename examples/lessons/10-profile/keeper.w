sp socket result;
sp energy;

main { energy <- result[]; }
