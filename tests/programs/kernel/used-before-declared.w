function main() { assert(area() == 6 && table[1] == 0); }
function area() { return width * HEIGHT; }
xp width = 3;
sp table[HEIGHT];
xp const HEIGHT = 2;
