socket s;
sp x = s[];
