// The two registers in which a PE reads its own place.
//
// They count from the bottom left corner of the whole layout. So moving a region, or putting a
// shore round it, changes what its PEs read.

xp row_id[1] address(0x7c45);     // row_id[0] is the PE's y,
xp column_id[1] address(0x7c46);  // and column_id[0] is its x.
