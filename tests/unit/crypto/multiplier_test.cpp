#include "models/crypto/okada/multiplier.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/unit/support/openssl.hpp"

namespace tandem {
namespace {

using math::BinaryField;
using math::Polynomial;
using test::random_polynomial;

Polynomial dense_modulus(std::mt19937_64& random, unsigned degree) {
  Polynomial low_terms = random_polynomial(random, degree);
  low_terms.words[0] |= 1;
  return low_terms;
}

TEST(BinaryFieldTest, BothKernelsEqualOpenSslAtEveryDegree) {
  std::mt19937_64 random(1);
  for (unsigned degree = 2; degree <= 571; ++degree) {
    // Every other modulus is a trinomial, which takes the short cut for zero words.
    const Polynomial low_terms = degree % 2 == 0 ? dense_modulus(random, degree) : Polynomial{{3}};
    const Polynomial a = random_polynomial(random, degree);
    const Polynomial b = random_polynomial(random, degree);
    const Polynomial expected = test::openssl_product(degree, low_terms, a, b);
    for (const auto instructions :
         {BinaryField::Instructions::kBest, BinaryField::Instructions::kPortable}) {
      ASSERT_EQ(BinaryField(degree, low_terms, instructions).multiply(a, b), expected) << degree;
    }
  }
}

TEST(MultiplierTest, SteppingGivesTheFastPathsProductAndCycles) {
  std::mt19937_64 random(2);
  const auto up_to = [&random](unsigned most) {
    return 1 + static_cast<unsigned>(random() % most);
  };
  for (int trial = 0; trial < 600; ++trial) {
    const unsigned degree = 1 + up_to(570);
    const unsigned w1 = up_to(trial % 2 == 0 ? okada::Multiplier::kWidest : 130);
    const unsigned w2 = up_to(trial % 3 == 0 ? w1 : std::min(w1, 8U));
    const BinaryField field(degree, dense_modulus(random, degree));
    const Polynomial a = random_polynomial(random, degree);
    const Polynomial b = random_polynomial(random, degree);

    okada::Multiplier multiplier(w1, w2);
    unsigned steps = 0;
    for (multiplier.start(field, a, b); multiplier.busy(); multiplier.step()) ++steps;
    SCOPED_TRACE(testing::Message() << degree << " bits on " << w1 << " x " << w2);
    ASSERT_EQ(multiplier.product(), field.multiply(a, b));
    ASSERT_EQ(steps, multiplier.cycles(degree));
  }
}

TEST(MultiplierTest, ReproducesThePapersWorkedExample) {
  // Section 2.4: a 4 x 2 multiplier takes the digit 10 into a, modulo x^12 + x^11 + x^8 + x^6 + 1.
  okada::Multiplier multiplier(4, 2);
  multiplier.start(BinaryField(12, {{0b1001'0100'0001}}), {{0b1100'1010'1001}}, {{0b10}});
  for (int cycle = 0; cycle < 3 * 6; ++cycle) multiplier.step();
  EXPECT_FALSE(multiplier.busy());
  EXPECT_EQ(multiplier.product(), Polynomial{{0b0000'0001'0011}});
}

}  // namespace
}  // namespace tandem
