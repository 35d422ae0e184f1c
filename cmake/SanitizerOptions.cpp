// The sanitizers call these functions, by these names, for their default options.
// NOLINTBEGIN(readability-identifier-naming)

/// LLVM's inline allocator poisons memory in our code, and does not undo that in its own prebuilt
/// code. A report aborts, as the usual status of 1 would pass for "there are findings".
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:allocator_may_return_null=1:abort_on_error=1";
}

extern "C" const char *__ubsan_default_options() { return "print_stacktrace=1:abort_on_error=1"; }

// NOLINTEND(readability-identifier-naming)
