// params: h⁻¹=4 k′=2
sp param h⁻¹, k′;
sp g = 1, g′ = 2, g″ = 3, e⃗[2] = {4, 5}, e = 6, xₙ₊₁ = 7;
assert(h⁻¹ * k′ == 8 && g + g′ + g″ + e⃗[1] + e + xₙ₊₁ == 24);
