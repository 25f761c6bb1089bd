// All of order.h, and the multiplication and the squaring of gf2m.h, by the kernels.
#include "crypto/ec2m/mcs51/kernels.h"

#include "crypto/ec2m/gf2m.h"
#include "crypto/ec2m/order.h"

uint32_t* kernel_result;
const uint32_t* kernel_a;
const uint32_t* kernel_b;
const uint32_t* kernel_modulus;
unsigned kernel_bits;
uint8_t kernel_words;

// Gives the bytes that hold 8n.
static uint8_t select_order(const ec_curve* curve) {
  kernel_modulus = curve->order;
  kernel_words = (uint8_t)curve->field->words;
  kernel_bits = curve->order_bits;
  return (uint8_t)((kernel_bits + 3 + 7) / 8);
}

static void select_field(const gf2m_field* field) {
  kernel_modulus = field->low_terms;
  kernel_words = (uint8_t)field->words;
  kernel_bits = field->degree;
}

bool order_in_range(const ec_curve* curve, const uint32_t* a) {
  select_order(curve);
  return !number_is_zero(a, kernel_words) && number_compare(a, kernel_modulus, kernel_words) < 0;
}

static void reduce(const ec_curve* curve, uint8_t times) {
  select_order(curve);
  kernel_order_reduce(4 * kernel_words, times);
}

void order_reduce_once(const ec_curve* curve, uint32_t* a) {
  kernel_result = a;
  kernel_a = a;
  reduce(curve, 1);
}

void order_reduce(const ec_curve* curve, uint32_t* result, const uint32_t* a) {
  kernel_result = result;
  kernel_a = a;
  reduce(curve, curve->cofactor);
}

void order_add(const ec_curve* curve, uint32_t* result, const uint32_t* a, const uint32_t* b) {
  kernel_result = result;
  kernel_a = a;
  kernel_b = b;
  kernel_order_add(select_order(curve));
}

void order_multiply(const ec_curve* curve, uint32_t* result, const uint32_t* a, const uint32_t* b) {
  kernel_result = result;
  kernel_a = a;
  kernel_b = b;
  kernel_order_multiply(select_order(curve));
}

void order_invert(const ec_curve* curve, uint32_t* result, const uint32_t* a) {
  kernel_result = result;
  kernel_a = a;
  kernel_order_invert(select_order(curve));
}

void gf2m_multiply(const gf2m_field* field, uint32_t* result, const uint32_t* a,
                   const uint32_t* b) {
  kernel_result = result;
  kernel_a = a;
  kernel_b = b;
  select_field(field);
  kernel_gf2m_multiply();
}

void gf2m_square(const gf2m_field* field, uint32_t* result, const uint32_t* a) {
  kernel_result = result;
  kernel_a = a;
  select_field(field);
  kernel_gf2m_square();
}
