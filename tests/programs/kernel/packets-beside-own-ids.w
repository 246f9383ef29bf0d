import packets;
xp row_id[1] address(0x7c45), column_id;
assert(packet_header(0, row_id[0] + 1, 1) == 0x141);
