import packets, id_registers;

socket mail;
u32 word;

main {
  if (column_id[0] == 0) { mail[] <- packet_header(2, 1, 1); mail[] <- 77; }
  if (column_id[0] == 2 && row_id[0] == 1) {
    ∀k in [0, 2) {
      assert(payload_length(mail[]) == 1 && MAX_PAYLOAD == 63);
      word <- mail[];
      assert(word == 77);
    }
  }
}
