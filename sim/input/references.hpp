// The $(NAME) in a text.
#pragma once

#include <string_view>
#include <vector>

namespace tensim {

struct TextPiece {
  std::string_view text;  // Of a reference, its name.
  bool is_reference = false;
};

// $$( is a plain $(, and so is one that nothing closes.
std::vector<TextPiece> split_at_references(std::string_view text);

// The name, if the text is one reference and nothing else. Otherwise empty.
std::string_view sole_reference(std::string_view text);

}  // namespace tensim
