#include "crypto/p256/multiply.h"

#include <stddef.h>

// The result is (X / Z^2, Y / Z^3), or infinity if Z is 0. (PX, PY) is the point to add.
enum { X, Y, Z, PX, PY, ONE, T, U, V };
enum { ADD, SUBTRACT, MULTIPLY, ADD_IF_BIT, NEXT_BIT };

typedef struct p256_step {
  uint8_t operation, to, a, b;
} p256_step;

// clang-format off
static const p256_step doubling[] = {
    {MULTIPLY, T, Z, Z}, {SUBTRACT, U, X, T}, {ADD, T, X, T}, {MULTIPLY, T, T, U},
    {ADD, U, T, T}, {ADD, T, T, U},                                   // T = 3 (X^2 - Z^4)
    {MULTIPLY, Z, Y, Z}, {ADD, Z, Z, Z},
    {MULTIPLY, Y, Y, Y}, {ADD, Y, Y, Y}, {MULTIPLY, U, X, Y}, {ADD, U, U, U},  // U = 4 X Y^2
    {MULTIPLY, X, T, T}, {SUBTRACT, X, X, U}, {SUBTRACT, X, X, U},
    {MULTIPLY, Y, Y, Y}, {ADD, Y, Y, Y},
    {SUBTRACT, U, U, X}, {MULTIPLY, U, U, T}, {SUBTRACT, Y, U, Y},
    {.operation = ADD_IF_BIT}};

// Not for infinity. Adding a point to itself gives X = Z = 0. With a scalar below n, neither arises.
static const p256_step addition[] = {
    {MULTIPLY, T, Z, Z}, {MULTIPLY, U, T, Z},
    {MULTIPLY, T, T, PX}, {SUBTRACT, T, T, X},                        // T = PX Z^2 - X
    {MULTIPLY, U, U, PY}, {SUBTRACT, U, U, Y},                        // U = PY Z^3 - Y
    {MULTIPLY, Z, Z, T},
    {MULTIPLY, V, T, T}, {MULTIPLY, T, T, V}, {MULTIPLY, V, V, X},
    {MULTIPLY, X, U, U}, {SUBTRACT, X, X, T}, {SUBTRACT, X, X, V}, {SUBTRACT, X, X, V},
    {SUBTRACT, V, V, X}, {MULTIPLY, V, V, U}, {MULTIPLY, T, T, Y}, {SUBTRACT, Y, V, T},
    {.operation = NEXT_BIT}};
// clang-format on

static bool is_zero(const p256_job* job, unsigned slot) {
  return natural_equals(job->slots[slot], 0, P256_WORDS);
}

static void enter_point(p256_job* job, const p256_point* point) {
  modular_enter(job->field, job->slots[PX], point->x);
  modular_enter(job->field, job->slots[PY], point->y);
}

static void become_point(p256_job* job) {
  for (unsigned i = 0; i < 3; i++) natural_copy(job->slots[X + i], job->slots[PX + i], P256_WORDS);
}

static const p256_step* next_bit(p256_job* job) {
  if (job->bits_left == 0) return NULL;
  job->bits_left--;
  return doubling;
}

void p256_start(p256_job* job, const modular_ring* field, const p256_number scalar,
                const p256_point* point) {
  *job = (p256_job){.field = field, .scalar = scalar};
  modular_enter(field, job->slots[ONE], (p256_number){1});
  const unsigned bits = natural_bits(scalar, P256_WORDS);
  if (bits == 0) return;
  enter_point(job, point);
  become_point(job);
  job->bits_left = bits - 1;
  job->next = next_bit(job);
}

bool p256_advance(p256_job* job) {
  if (job->awaited != NULL) modular_finish_product(job->field, job->awaited);
  for (const p256_step* next = job->next; next != NULL;) {
    const p256_step* step = next++;
    uint32_t* to = job->slots[step->to];
    const uint32_t *a = job->slots[step->a], *b = job->slots[step->b];
    if (step->operation == MULTIPLY) {
      modular_start_product(job->field, to, a, b);
      job->awaited = to;
      job->next = next;
      return true;
    }
    if (step->operation == ADD) {
      modular_add(job->field, to, a, b);
    } else if (step->operation == SUBTRACT) {
      modular_subtract(job->field, to, a, b);
    } else {
      const bool adds = step->operation == ADD_IF_BIT && job->scalar != NULL &&
                        NATURAL_BIT(job->scalar, job->bits_left);
      next = adds ? addition : next_bit(job);
    }
  }
  job->awaited = NULL;
  job->next = NULL;
  return false;
}

void p256_complete(p256_job* job) {
  while (p256_advance(job)) {
  }
}

static void run_once(p256_job* job, const p256_step* steps) {
  job->scalar = NULL;
  job->next = steps;
  p256_complete(job);
}

void p256_add(p256_job* job, const p256_point* point) {
  if (point->infinity) return;
  enter_point(job, point);
  if (is_zero(job, Z)) {
    become_point(job);
    return;
  }
  run_once(job, addition);
  if (is_zero(job, Z) && is_zero(job, X)) {
    become_point(job);
    run_once(job, doubling);
  }
}

void p256_result(const p256_job* job, p256_point* result) {
  const modular_ring* field = job->field;
  p256_number inverse, factor;
  modular_leave(field, inverse, job->slots[Z]);
  result->infinity = !natural_invert(inverse, inverse, p256_prime, P256_WORDS);
  modular_enter(field, factor, inverse);
  modular_multiply(field, inverse, inverse, factor);
  modular_multiply(field, result->x, job->slots[X], inverse);
  modular_multiply(field, inverse, inverse, factor);
  modular_multiply(field, result->y, job->slots[Y], inverse);
}

void p256_multiply(const modular_ring* field, p256_point* result, const p256_number scalar,
                   const p256_point* point) {
  p256_job job;
  p256_start(&job, field, scalar, point);
  p256_complete(&job);
  p256_result(&job, result);
}
