#include "crypto/p256/ecdsa.h"

#include "crypto/p256/multiply.h"
#include "drivers/cpu.h"

// The unit's share of a nonce.
static p256_job background;

bool p256_prepare(p256_engine* engine, device_base unit, unsigned m1) {
  if (!modular_prepare(&engine->field, unit, p256_prime, P256_WORDS)) return false;
  modular_prepare(&engine->core_field, MODULAR_IN_SOFTWARE, p256_prime, P256_WORDS);
  modular_prepare(&engine->order, MODULAR_IN_SOFTWARE, p256_order, P256_WORDS);
  engine->m1 = m1;
  engine->stored = p256_generator;
  if (m1 > 0 && m1 < P256_BITS) {
    p256_number power;
    natural_set_power_of_two(power, m1, P256_WORDS);
    p256_multiply(&engine->field, &engine->stored, power, &p256_generator);
  }
  return true;
}

// 2^256 is below 2n.
static void reduce(p256_number to, const p256_number from) {
  if (natural_subtract(to, from, p256_order, P256_WORDS)) natural_copy(to, from, P256_WORDS);
}

// a / divisor and digest / divisor, modulo n.
static void divide_both(const modular_ring* order, p256_number quotients[2], const p256_number a,
                        const p256_number digest, const p256_number divisor) {
  p256_number inverse;
  natural_invert(inverse, divisor, p256_order, P256_WORDS);
  modular_enter(order, inverse, inverse);
  modular_multiply(order, quotients[0], a, inverse);
  reduce(quotients[1], digest);
  modular_multiply(order, quotients[1], quotients[1], inverse);
}

void p256_serve_unit(void) { p256_advance(&background); }

bool p256_sign(const p256_engine* engine, p256_signature* signature, const p256_number d,
               const p256_number k, const p256_number digest) {
  p256_number low, high, over_k[2];
  natural_copy(low, k, P256_WORDS);
  natural_truncate(low, engine->m1, P256_WORDS);
  natural_shift_right(high, P256_WORDS, k, P256_WORDS, engine->m1);

  p256_point point = {.infinity = true};
  p256_start(&background, &engine->field, high, &engine->stored);
  // At m1 = 0 nothing overlaps: a quick unit would only bury the core in interrupts.
  if (engine->m1 > 0) {
    if (p256_advance(&background)) cpu_enable_interrupts();
    p256_multiply(&engine->core_field, &point, low, &p256_generator);
  }
  divide_both(&engine->order, over_k, d, digest, k);
  // With nothing else to do, the core feeds the unit faster by polling.
  cpu_disable_interrupts();
  p256_complete(&background);

  p256_add(&background, &point);
  p256_result(&background, &point);
  reduce(signature->r, point.x);
  modular_enter(&engine->order, signature->s, signature->r);
  modular_multiply(&engine->order, signature->s, signature->s, over_k[0]);
  modular_add(&engine->order, signature->s, signature->s, over_k[1]);
  return p256_is_scalar(signature->r) && p256_is_scalar(signature->s);
}

bool p256_verify(const p256_engine* engine, const p256_signature* signature, const p256_point* key,
                 const p256_number digest) {
  if (!p256_is_scalar(signature->r) || !p256_is_scalar(signature->s)) return false;
  p256_number over_s[2], x;
  divide_both(&engine->order, over_s, signature->r, digest, signature->s);
  p256_point point;
  p256_multiply(&engine->field, &point, over_s[0], key);
  p256_job job;
  p256_start(&job, &engine->field, over_s[1], &p256_generator);
  p256_complete(&job);
  p256_add(&job, &point);
  p256_result(&job, &point);
  reduce(x, point.x);
  return !point.infinity && natural_compare(x, signature->r, P256_WORDS) == 0;
}
