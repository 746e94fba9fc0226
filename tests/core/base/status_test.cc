#include "core/base/status.h"

#include <gtest/gtest.h>

namespace skulk {
namespace {

TEST(Printable, EscapesControlsAndWhatIsNotUtf8) {
  EXPECT_EQ(Printable("café 😀"), "café 😀");
  EXPECT_EQ(Printable("a\x1B[2J\x7F\xC2\x9B"), R"(a\x1b[2J\x7f\x9b)");
  EXPECT_EQ(Printable("caf\xE9 é\xE2\x82"), R"(caf\xe9 é\xe2\x82)");
  EXPECT_EQ(Printable("\xED\xA0\x80\xF4\x90\x80\x80"), R"(\xed\xa0\x80\xf4\x90\x80\x80)");
}

}  // namespace
}  // namespace skulk
