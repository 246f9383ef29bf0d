// Checks a number that the layout has worked out.
i32 param GOT, WANT;
main { assert(GOT == WANT); }
