sp socket s;
sp total = s[] + s[];
