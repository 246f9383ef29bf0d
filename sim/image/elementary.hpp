// sin, cos, exp and the logarithms, with the same bits on every host.
//
// A host's own library may round these as it likes, and libraries differ. So they are worked out
// here in double precision from additions, multiplications and divisions alone, which IEEE 754
// fixes to the bit, and are rounded to f32 once.
#pragma once

namespace weft::elementary {

float sin(float x);
float cos(float x);
float exp(float x);
float log(float x);
float log2(float x);

}  // namespace weft::elementary
