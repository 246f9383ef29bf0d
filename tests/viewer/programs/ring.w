// Fills a cable, and then empties it.
xp socket east, west;
xp v[40];

∀k in [0, 40) east[] <- v[k];
∀k in [0, 40) v[k] <- west[];
