xp param rank;
xp socket out;
main { out[] <- rank; }
