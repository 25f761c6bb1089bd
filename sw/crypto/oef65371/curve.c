#include "crypto/oef65371/curve.h"

#include "crypto/oef65371/point.h"

const oef_point oef_generator = {
    .x = {1, 1},
    .y = {62406, 59714, 17376, 48239, 43042, 3827, 16379, 26948, 14373, 30722},
};
const u192 oef_order = {0xed6294a3, 0x15722954, 0x500dafae, 0xce066f70, 0xf9a091a7};

// A digit is odd, and from -15 to 15.
#define WINDOW 4
#define MULTIPLES (1 << (WINDOW - 1))
#define SCALAR_BITS (32 * U192_WORDS)
#define MOST_DIGITS (SCALAR_BITS / (WINDOW + 1) + 2)

#define SLOTS_OF_POINT 5
#define NEGATED_Y OEF_SLOT(POINT_FREE_SLOTS + SLOTS_OF_POINT * (MULTIPLES + 1))
_Static_assert(NEGATED_Y < OEF_SLOT(OEF_SLOTS), "the window has too few slots");

typedef struct {
  int value;
  unsigned position;
} digit;

// The bits of k from `position` up; at least a window and its sign.
static uint32_t bits_at(const u192 k, unsigned position) {
  const unsigned word = position / 32, shift = position % 32;
  const uint32_t low = word < U192_WORDS ? k[word] : 0;
  const uint32_t high = word + 1 < U192_WORDS ? k[word + 1] : 0;
  return low >> shift | high << 1 << (31 - shift);
}

// Writes k as a sum of value * 2^position, from the lowest up, and returns how many digits it has.
static unsigned recode(digit* digits, const u192 k) {
  unsigned count = 0, carry = 0, position = 0, end = SCALAR_BITS;
  while (end > 0 && k[end / 32 - 1] == 0) end -= 32;
  while (position <= end) {
    const int window = (int)((bits_at(k, position) + carry) % (2u << WINDOW));
    if (window % 2 == 0) {
      position++;
      continue;
    }
    carry = (unsigned)window >> WINDOW;
    digits[count++] = (digit){window - (int)carry * (2 << WINDOW), position};
    position += WINDOW + 1;
  }
  return count;
}

// The point at infinity, in slots of its own for each index up to MULTIPLES.
static point new_point(unsigned index) {
  const oef x = OEF_SLOT(POINT_FREE_SLOTS + SLOTS_OF_POINT * index);
  return (point){x, x + OEF_SLOT(1), x + OEF_SLOT(2), x + OEF_SLOT(3), x + OEF_SLOT(4), true};
}

typedef void addition(point* p, const point* q);

// multiples[i] = (2i + 1) * base, by the paper's simple method.
static void precompute(point* multiples, const oef_point* base, bool jacobian) {
  point twice = new_point(MULTIPLES), given = new_point(1);
  oef_write(given.x, base->x);
  oef_write(given.y, base->y);
  addition* const add_given = jacobian ? jacobian_add_affine : affine_add;
  addition* const add = jacobian ? jacobian_add : affine_add;
  multiples[0] = new_point(0);
  add_given(&multiples[0], &given);
  add_given(&twice, &given);
  if (jacobian) {
    jacobian_double(&twice, false);
  } else {
    affine_double(&twice);
  }
  for (unsigned i = 1; i < MULTIPLES; i++) {
    multiples[i] = new_point(i);
    add(&multiples[i], &multiples[i - 1]);
    add(&multiples[i], &twice);
  }
}

static void add_digit(point* sum, const point* multiples, int value, oef_coordinates coordinates) {
  static addition* const additions[] = {
      [OEF_MIXED] = jacobian_add_affine,
      [OEF_MODIFIED_JACOBIAN] = jacobian_add,
      [OEF_AFFINE] = affine_add,
  };
  point term = multiples[(value < 0 ? -value : value) / 2];
  if (value < 0) {
    oef_negate(NEGATED_Y, term.y);
    term.y = NEGATED_Y;
  }
  additions[coordinates](sum, &term);
}

// In mixed coordinates the last doubling of a run gives a plain Jacobian point.
static void double_repeatedly(point* sum, unsigned count, oef_coordinates coordinates) {
  for (; count > 0; count--) {
    if (coordinates == OEF_AFFINE) {
      affine_double(sum);
    } else {
      jacobian_double(sum, count > 1 || coordinates == OEF_MODIFIED_JACOBIAN);
    }
  }
}

bool oef_curve_multiply(oef_point* result, const u192 k, const oef_point* base,
                        oef_coordinates coordinates) {
  point multiples[MULTIPLES];
  precompute(multiples, base, coordinates == OEF_MODIFIED_JACOBIAN);

  digit digits[MOST_DIGITS];
  point sum = new_point(MULTIPLES);
  for (unsigned i = recode(digits, k); i-- > 0;) {
    add_digit(&sum, multiples, digits[i].value, coordinates);
    double_repeatedly(&sum, digits[i].position - (i > 0 ? digits[i - 1].position : 0), coordinates);
  }
  if (sum.at_infinity) return false;
  if (coordinates != OEF_AFFINE) jacobian_to_affine(&sum);
  oef_read(result->x, sum.x);
  oef_read(result->y, sum.y);
  return true;
}
