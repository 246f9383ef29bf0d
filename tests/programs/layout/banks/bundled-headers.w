// The bundled import puts each field of a header in its place.
import packets;
assert(packet_header(761, 1171, MAX_PAYLOAD) == 0x2f94937f);
assert(packet_header(2, 2, 1) == 0x00200281);
assert(packet_header(0, 3, 0) == 0x00000300);
assert(payload_length(0x2f94937f) == 63);
assert(payload_length(0x00200281) == 1);
