#include "crypto/ec2m/counters.h"

#include <string.h>

ec_counts ec_running_counts;

void ec_take_counts(ec_counts* counts) {
  *counts = ec_running_counts;
  memset(&ec_running_counts, 0, sizeof ec_running_counts);
}
