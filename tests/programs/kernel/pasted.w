// What a web page makes of spaces, quotes and minus signs.
sp x = 3 − 1;
print(“x is”, x);  // expect-print: x is 2
