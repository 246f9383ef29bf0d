// Headers for packets, which routers deliver to any PE of a region that `mp` has prepared.
//
//     mail[] <- packet_header(x, y, 2);  mail[] <- first;  mail[] <- second;
//     ∀k in [0, payload_length(mail[])) words[k] <- mail[];    // on the PE at (x, y)

xp const MAX_PAYLOAD = 63;  // Wavelets after one header.

// Starts a packet of `length` further wavelets, from this PE to the one at (x, y) of the fabric.
inline function packet_header(u32 x, u32 y, u32 length) -> u32 {
  assert(length <= MAX_PAYLOAD, "a packet cannot carry", length, "wavelets");
  xp own_y[1] address(0x7c45);  // `row_id`, but local, so that a kernel may declare that name.
  u32 direction = y < own_y[0] ? 0x80 : y > own_y[0] ? 0x40 : 0;
  return x << 20 | y << 8 | direction | length;
}

inline function payload_length(u32 header) -> xp { return header & 0x3f; }
