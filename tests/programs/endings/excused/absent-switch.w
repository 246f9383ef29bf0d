// expect-words: a switch is set up for color `10`, which has none on wse3
import router_registers;
switch_of[9][0] = FROM_L | TO_R;
switch_of[10][0] = FROM_L | TO_R;  // expect-warning: hardware-switch
