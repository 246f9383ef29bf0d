xp param MARK;
xp mark = MARK;
