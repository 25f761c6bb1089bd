#include "platform/simulation/kernel.hpp"

#include <pthread.h>

#include <string_view>
#include <utility>
#include <vector>

#include "models/base/error.hpp"

#ifdef __SANITIZE_ADDRESS__

#include <sanitizer/common_interface_defs.h>
#endif

/// libsystemc does not load without this symbol. A program that has its own keeps it.
extern "C" [[gnu::weak]] int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace tandem {
namespace {

using namespace sc_core;

thread_local bool running = false;

template <class... Arguments>
void start(const Arguments&... arguments) {
  running = true;
  try {
    sc_start(arguments...);
  } catch (const sc_report& report) {
    running = false;
    // SystemC wraps what leaves a process in a report, which names SystemC's own source.
    if (std::string_view(report.get_msg_type()) == SC_ID_SIMULATION_UNCAUGHT_EXCEPTION_)
      throw ModelFailure(report.get_msg());
    throw;
  } catch (...) {
    running = false;
    throw;
  }
  running = false;
}

/// After an SC_THREAD has run, AddressSanitizer has the wrong bounds for this thread's stack, and
/// the next exception would be reported as an overflow.
void remind_sanitizer_of_stack() {
#ifdef __SANITIZE_ADDRESS__
  pthread_attr_t attributes;
  void* bottom = nullptr;
  std::size_t size = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &bottom, &size);
  pthread_attr_destroy(&attributes);
  __sanitizer_start_switch_fiber(nullptr, bottom, size);
  __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);
#endif
}

void collect_processes(const std::vector<sc_object*>& objects,
                       std::vector<sc_process_handle>& processes) {
  for (sc_object* object : objects) {
    if (const sc_process_handle process(object); process.valid() && !process.terminated())
      processes.push_back(process);
    collect_processes(object->get_child_objects(), processes);
  }
}

}  // namespace

Kernel::Use::Use(const Kernel& kernel)
    : lock_(KernelLock::instance()),
      current_(std::exchange(sc_curr_simcontext, kernel.context_.get())),
      global_(std::exchange(sc_default_global_context, kernel.context_.get())) {}

Kernel::Use::~Use() {
  sc_curr_simcontext = current_;
  sc_default_global_context = global_;
}

Kernel::Kernel() {
  const std::scoped_lock lock(KernelLock::instance());
  context_ = std::make_unique<sc_simcontext>();  // Its time resolution is 1 ps.
}

Kernel::~Kernel() {
  const Use use(*this);
  if (sc_is_running()) unwind_threads();
  top_.reset();
  sc_time unused;
  context_->next_time(unused);  // Frees the timed events that were cancelled.
  context_.reset();
}

void Kernel::unwind_threads() {
  context_->set_error(nullptr);
  std::vector<sc_process_handle> processes;
  collect_processes(sc_get_top_level_objects(), processes);
  for (sc_process_handle& process : processes) process.suspend();

  // Only a process may kill a thread.
  sc_spawn_options as_method;
  as_method.spawn_method();
  sc_spawn(
      [&processes] {
        for (sc_process_handle& process : processes) process.kill();
        remind_sanitizer_of_stack();
        sc_get_current_process_handle().kill();
      },
      "reaper", &as_method);
  context_->simulate(SC_ZERO_TIME);
}

bool Kernel::is_running_on_this_thread() { return running; }

void Kernel::refuse_nesting() {
  if (running)
    throw Error(
        "a callback cannot make, run, save or restore a platform; do that once the run has paused");
}

void Kernel::run() {
  start();
  remind_sanitizer_of_stack();
  settle();
}

void Kernel::run(const sc_time& at_most) {
  start(at_most);
  remind_sanitizer_of_stack();
  settle();
}

void Kernel::settle() {
  while (sc_pending_activity_at_current_time()) start(SC_ZERO_TIME);
  remind_sanitizer_of_stack();
}

}  // namespace tandem
