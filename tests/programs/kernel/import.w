import shared;
import shared;
assert(triple(OFFSET) == 21);
