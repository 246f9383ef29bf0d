// Checks a float that the layout has worked out.
sp param GOT, WANT;
main { assert(GOT == WANT); }
