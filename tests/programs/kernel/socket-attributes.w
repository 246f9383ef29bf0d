socket a [[id=3]], b [[iq=0]];
socket unused [[dir=in, id=3]];
a[] <- 1; b[] <- 2;
assert((xp)a[] == 1 && (xp)b[] == 2);
