// What a page has before its data, and after.
#pragma once

namespace tensim::trace {

extern const char* const kPageHead;
extern const char* const kPageTail;

}  // namespace tensim::trace
