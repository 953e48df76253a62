// The application cases' host references, against published values and arithmetic identities.
#include <gmock/gmock.h>

#include "suites/app/montgomery.hpp"
#include "suites/app/philox.hpp"
#include "suites/app/sha256.hpp"

namespace clgate::app {
namespace {

TEST(AppReferences, Sha256GivesNistExamples) {
  EXPECT_EQ(sha256(""), (Digest{0xe3b0c442, 0x98fc1c14, 0x9afbf4c8, 0x996fb924, 0x27ae41e4, 0x649b934c,
                                0xa495991b, 0x7852b855}));
  EXPECT_EQ(sha256("abc"), (Digest{0xba7816bf, 0x8f01cfea, 0x414140de, 0x5dae2223, 0xb00361a3, 0x96177a9c,
                                   0xb410ff61, 0xf20015ad}));
  EXPECT_EQ(sha256("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq"),
            (Digest{0x248d6a61, 0xd20638b8, 0xe5c02693, 0x0c3e6039, 0xa33ce459, 0x64ff2167, 0xf6ecedd4,
                    0x19db06c1}));
}

TEST(AppReferences, PhiloxGivesRandom123KnownAnswers) {
  EXPECT_EQ(philox({}, 0, 0), (Counter{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(philox({~0U, ~0U, ~0U, ~0U}, ~0U, ~0U),
            (Counter{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  EXPECT_EQ(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0xa4093822, 0x299f31d0),
            (Counter{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

// Modulo 2^256 - 189, dividing by 2^256 is dividing by 189.
TEST(AppReferences, MontgomeryProductDividesByTheRadix) {
  const BigNumber m{~0U - 188, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U};
  const BigNumber any{1, 22, 333, 4444, 55555, 666666, 7777777, 0xF8888888};
  EXPECT_EQ(montgomeryProduct(any, {189}, m), any);
  EXPECT_EQ(montgomeryProduct({189 * 5}, {7}, m), BigNumber{35});
  EXPECT_EQ(montgomeryProduct(combined(m, -1, {189}), combined(m, -1, {2}), m), BigNumber{2});
}

}  // namespace
}  // namespace clgate::app
