// Sends V.
xp param V = 7;
socket out;
main { out[] <- V; }
