#include "models/crypto/okada/multiplier.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "models/crypto/orlando_paar/multiplier.hpp"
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

TEST(BinaryFieldTest, MultipliesByAnyPowerOfXAndIgnoresHighTerms) {
  std::mt19937_64 random(5);
  for (unsigned degree = 2; degree <= 571; ++degree) {
    const Polynomial low_terms = dense_modulus(random, degree);
    const BinaryField field(degree, low_terms);
    const Polynomial a = random_polynomial(random, Polynomial::kBits);
    const Polynomial b = random_polynomial(random, Polynomial::kBits);
    const auto places =
        static_cast<unsigned>(random() % (degree % 2 == 0 ? 576 : 65 - degree % 64));
    const Polynomial plain =
        test::openssl_product(degree, low_terms, a.truncated(degree), b.truncated(degree));
    Polynomial product = a;
    field.multiply(product, product, b, places);
    ASSERT_EQ(product, test::openssl_product(degree, low_terms, plain, Polynomial{{1}} << places))
        << degree;
    for (unsigned i = 0; i < places; ++i) product = field.halved(product);
    ASSERT_EQ(product, plain) << degree;
  }
}

TEST(BinaryFieldTest, FindsAsManyIrreduciblePolynomialsAsGaussCounts) {
  constexpr std::array kCounts{1, 2, 3, 6, 9, 18, 30, 56, 99, 186, 335};  // OEIS A001037.
  for (unsigned degree = 2; degree <= 12; ++degree) {
    int found = 0;
    for (std::uint64_t low_terms = 0; low_terms < 1U << degree; ++low_terms)
      found += BinaryField(degree, {{low_terms}}).is_irreducible() ? 1 : 0;
    EXPECT_EQ(found, kCounts.at(degree - 2)) << degree;
  }
}

/// Gives the product and the steps that it took.
std::pair<Polynomial, unsigned> stepped(ecc::Multiplier&& multiplier, const BinaryField& field,
                                        const Polynomial& a, const Polynomial& b,
                                        unsigned places = 0) {
  unsigned steps = 0;
  multiplier.start(field, a, b, places, nullptr, 0);
  for (; multiplier.busy(); ++steps) multiplier.step(1, nullptr, 0);
  return {multiplier.product(), steps};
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

    const okada::Shape shape{.w1 = w1, .w2 = w2, .degree = degree};
    SCOPED_TRACE(testing::Message() << degree << " bits on " << w1 << " x " << w2);
    for (const unsigned places : {0U, shape.excess()}) {
      Polynomial product;
      field.multiply(product, a, b, places);
      ASSERT_EQ(stepped(okada::Multiplier(w1, w2), field, a, b, places),
                std::pair(product, shape.blocks() * shape.digits()));
    }
    const unsigned digit = std::min(w2, degree);
    ASSERT_EQ(stepped(orlando_paar::Multiplier(field, digit), field, a, b),
              std::pair(field.multiply(a, b), (degree + digit - 1) / digit));
  }
}

TEST(MultiplierTest, ReproducesThePapersWorkedExample) {
  // Section 2.4: a 4 x 2 multiplier takes the digit 10 into a, modulo x^12 + x^11 + x^8 + x^6 + 1.
  EXPECT_EQ(stepped(okada::Multiplier(4, 2), BinaryField(12, {{0b1001'0100'0001}}),
                    {{0b1100'1010'1001}}, {{0b10}}),
            std::pair(Polynomial{{0b0000'0001'0011}}, 3U * 6));
}

}  // namespace
}  // namespace tandem
