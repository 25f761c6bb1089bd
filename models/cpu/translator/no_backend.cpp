#include "models/cpu/translator/backend.hpp"

#ifndef __x86_64__
std::unique_ptr<tandem::translator::Backend> tandem::translator::Backend::for_this_host() {
  return nullptr;
}
#endif
