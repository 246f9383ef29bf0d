#include "image/types.hpp"

#include <gmock/gmock.h>

namespace weft {
namespace {

TEST(Types, EachReadsTheSameBitsInItsOwnWay) {
  std::vector<std::string> shown(type_count);
  for (int i = 0; i < type_count; ++i) {
    const auto type = static_cast<Type>(i);
    shown[i] = std::string(traits_of(type).name) + ' ' + value_text(type, wrap(type, 0xbdcccccd));
  }
  EXPECT_THAT(shown, testing::ElementsAre("f32 -0.1", "i16 -13107", "u16 52429", "i32 -1110651699",
                                          "u32 3184315597", "raw 0xbdcccccd"));
}

}  // namespace
}  // namespace weft
