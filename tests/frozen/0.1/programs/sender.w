// Sends its place on a shared color, and then turns its switch for the PE behind it.
xp param PLACE;
socket out [[dir=out, id=1]];

out[] <- (sp)PLACE;
if (PLACE == 1) out.flip;
if (PLACE == 2) out[] <- control({0x9249, 0x0940});
