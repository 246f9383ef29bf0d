sp socket news;
import id_registers;

sp message = 7;
xp seat;  // How far this speaker is from (0, 0).

main {
  news[] <- message;
  seat = column_id[0] + row_id[0];
}
