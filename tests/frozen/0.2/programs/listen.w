xp socket from;
xp heard;
main { heard <- from[]; }
