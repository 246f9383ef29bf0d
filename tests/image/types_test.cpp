#include "image/types.hpp"

#include <gmock/gmock.h>

#include "image/arithmetic.hpp"

namespace weft {
namespace {

TEST(Types, EachReadsTheSameBitsInItsOwnWay) {
  std::vector<std::string> shown(type_count);
  for (int i = 0; i < type_count; ++i) {
    const auto type = static_cast<Type>(i);
    shown[i] = std::string(traits_of(type).name) + ' ' + value_text(type, wrap(type, 0xbdcccccd));
  }
  EXPECT_THAT(shown, testing::ElementsAre("f32 -0.1", "i16 -13107", "u16 52429", "i32 -1110651699",
                                          "u32 3184315597", "raw 0xbdcccccd", "f16 -19.2"));
}

TEST(Types, EveryF16SurvivesTheTripThroughF32AndThroughItsText) {
  for (Bits half = 0; half <= 0xffff; ++half) {
    if (std::isnan(from_half(half))) continue;
    ASSERT_EQ(to_half(from_half(half)), half);
    ASSERT_EQ(to_half(std::stof(value_text(Type::f16, half))), half);
  }
}

TEST(Types, AnF32RoundsToTheNearestF16AndATieToTheEvenOne) {
  for (Bits low = 0; low < 0x7c00; ++low) {
    const float high = low == 0x7bff ? 65536 : from_half(low + 1);
    const float tie = (from_half(low) + high) / 2;
    ASSERT_EQ(to_half(std::nextafter(tie, 0.0F)), low);
    ASSERT_EQ(to_half(tie), low + low % 2);
    ASSERT_EQ(to_half(-std::nextafter(tie, high)), (low + 1) | 0x8000);
  }
  EXPECT_EQ(from_half(0x3c00), 1);
  EXPECT_EQ(from_half(1), 0x1p-24F);
  EXPECT_EQ(to_half(1e30F), 0x7c00);
}

TEST(Types, AnF16MultiplyAddKeepsTheBitsOfItsProduct) {
  const Bits above_one = to_half(1 + 0x1p-10F);
  const Bits sum =
      compute(Op::multiply_add, Type::f16, above_one, above_one, to_half(-1 - 0x1p-9F));
  EXPECT_EQ(from_half(sum), 0x1p-20F);
  EXPECT_EQ(compute(Op::less, Type::f16, to_half(-1), to_half(0.5F)), 1);
}

TEST(Types, BitsAreCountedInTheWidthOfTheType) {
  EXPECT_EQ(compute(Op::count_leading_zeros, Type::u16, 1), 15);
  EXPECT_EQ(compute(Op::count_leading_zeros, Type::i32, 1), 31);
  EXPECT_EQ(compute(Op::count_trailing_zeros, Type::u16, 0), 16);
  EXPECT_EQ(compute(Op::count_ones, Type::i16, wrap(Type::i16, 0xffff)), 16);
}

}  // namespace
}  // namespace weft
