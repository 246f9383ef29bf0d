// Does nothing.
main {}
