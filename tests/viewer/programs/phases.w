// Uses every part of a router that can change, and pauses while each is in the middle of its work.
import id_registers, router_registers;
xp socket link [[id=0]];
u32 socket mail [[id=1]];
filter halves[counter] = {.limit = 1, .maxpass = 0, .socket = link};
xp got;

if (column_id[0] == 0) {
  ∀i in [0, 3) link[] <- i;
  link[] <- control(TEARDOWN);
  mail[] <- (u32)2 << 20 | 2;
  mail[] <- 5;
  [[scalar]] ∀i in [0, 200) got += 1;
  mail[] <- 6;
} else if (column_id[0] == 1) {
  route_of[4] = FROM_L | TO_C;
  got = link[] + link[];
  route_of[3] = FROM_R | TO_C;
  receive_on(0, 3);
} else {
  got = mail[] + mail[] + mail[];
}

#pragma teardown on
{}
