// Headers for packets, which routers deliver to any PE of a region that `mp` has prepared.
//
//     mail[] <- packet_header(x, y, 2);  mail[] <- first;  mail[] <- second;
//     ∀k in [0, payload_length(mail[])) words[k] <- mail[];    // on the PE at (x, y)

import id_registers;

xp const MAX_PAYLOAD = 63;  // Wavelets after one header.

// Starts a packet of `length` further wavelets, from this PE to the one at (x, y) of the fabric.
inline function packet_header(u32 x, u32 y, u32 length) -> u32 {
  assert(length <= MAX_PAYLOAD, "a packet cannot carry", length, "wavelets");
  u32 direction = y < row_id[0] ? 0x80 : y > row_id[0] ? 0x40 : 0;
  return x << 20 | y << 8 | direction | length;
}

inline function payload_length(u32 header) -> xp { return header & 0x3f; }
