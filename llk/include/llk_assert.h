#pragma once

// Stops the core with `ebreak`. The message is for whoever looks up the reported PC.
#define LLK_ASSERT(condition, message)                             \
  do {                                                             \
    if (__builtin_expect(!(condition), 0)) asm volatile("ebreak"); \
  } while (false)
