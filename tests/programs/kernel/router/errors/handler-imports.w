#pragma teardown on  // expect-error: bad-attribute
import id_registers;
{ }
