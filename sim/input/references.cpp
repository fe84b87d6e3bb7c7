#include "sim/input/references.hpp"

namespace tensim {

std::vector<TextPiece> split_at_references(std::string_view text) {
  constexpr size_t kNone = std::string_view::npos;
  std::vector<TextPiece> pieces;
  for (size_t open = text.find("$("); open != kNone; open = text.find("$(")) {
    if (open != 0) pieces.push_back({text.substr(0, open)});
    const bool is_escaped = open != 0 && text[open - 1] == '$';
    text.remove_prefix(is_escaped ? open + 1 : open);
    if (is_escaped) continue;
    const size_t close = text.find(')');
    if (close == kNone) break;
    pieces.push_back({text.substr(2, close - 2), true});
    text.remove_prefix(close + 1);
  }
  if (!text.empty()) pieces.push_back({text});
  return pieces;
}

std::string_view sole_reference(std::string_view text) {
  const bool is_sole = text.starts_with("$(") && text.find(')') == text.size() - 1;
  return is_sole ? text.substr(2, text.size() - 3) : "";
}

}  // namespace tensim
