// A part of every binary in a build with sanitizers, since their runtime asks whichever was loaded first.

// - The linker and users' programs load libhopsim, and with it the runtime, after the C library.
// - The frames of fibers must lie on their own stacks.
// - Programs may ask for more memory than there is.
// - GCC 12's runtime guesses wrongly where the thread-local data of a loaded module lies.
extern "C" const char* __asan_default_options() {
  return "verify_asan_link_order=0:detect_stack_use_after_return=0:allocator_may_return_null=1:"
         "intercept_tls_get_addr=0";
}

// Beside the address sanitizer, only the summary of a report reaches the file that log_path names.
extern "C" const char* __ubsan_default_options() {
  return "print_summary=1:report_error_type=1:print_stacktrace=1";
}
