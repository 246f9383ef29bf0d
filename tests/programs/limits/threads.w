// With the main thread, these are one too many.
xp n;
forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1; forever n += 1;  // expect-error: too-many-threads
n = 0;
