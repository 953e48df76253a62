#include "core/casefile/macros.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <set>
#include <utility>

#include "core/casefile/source_lines.hpp"

namespace clgate::casefile {
namespace {

constexpr size_t kMostCombinations = 256;
constexpr size_t kMostExpandedTokens = 2000;

struct Token {
  std::string text;
  // The macros that it came from, which it does not call again.
  std::set<std::string> origins;
};

using Tokens = std::deque<Token>;

size_t wordLength(std::string_view text) {
  return std::ranges::find_if_not(text, isWordLetter) - text.begin();
}

// A run of blanks is one token, " ".
Tokens tokensOf(std::string_view text) {
  Tokens tokens;
  while (!text.empty()) {
    size_t length = std::max<size_t>(wordLength(text), text.starts_with("##") ? 2 : 1);
    if (text[0] == '"') length = std::min(text.find('"', 1), text.size() - 1) + 1;
    if (std::isspace(static_cast<unsigned char>(text[0])) == 0) {
      tokens.push_back({std::string(text.substr(0, length))});
    } else if (tokens.empty() || tokens.back().text != " ") {
      tokens.push_back({" "});
    }
    text.remove_prefix(length);
  }
  return tokens;
}

Tokens withoutOuterBlanks(Tokens tokens) {
  while (!tokens.empty() && tokens.front().text == " ") tokens.pop_front();
  while (!tokens.empty() && tokens.back().text == " ") tokens.pop_back();
  return tokens;
}

std::string spelling(const Tokens& tokens) {
  std::string text;
  for (const Token& token : tokens) text += token.text;
  return text;
}

// Takes "(a, (b, c))" from the front. Gives nothing, and takes nothing, where no list stands there.
std::optional<std::vector<Tokens>> takeList(Tokens& tokens) {
  Tokens rest = withoutOuterBlanks(tokens);
  if (rest.empty() || rest.front().text != "(") return std::nullopt;
  std::vector<Tokens> items(1);
  int depth = 1;
  for (rest.pop_front(); !rest.empty(); rest.pop_front()) {
    const std::string& text = rest.front().text;
    depth += static_cast<int>(text == "(") - static_cast<int>(text == ")");
    if (depth == 0) {
      tokens.assign(rest.begin() + 1, rest.end());
      for (Tokens& item : items) item = withoutOuterBlanks(item);
      return items;
    }
    if (depth == 1 && text == ",") {
      items.emplace_back();
    } else {
      items.back().push_back(rest.front());
    }
  }
  return std::nullopt;
}

// Expands with one choice of definitions. A macro that has no choice yet is left, and noted in `undecided`.
struct Expander {
  const std::map<std::string, std::vector<std::string>>& definitions;
  const std::map<std::string, int>& choices;
  std::string undecided;
  size_t produced = 0;

  Tokens expanded(Tokens input) {
    Tokens output;
    while (!input.empty() && produced < kMostExpandedTokens) {
      const Token token = input.front();
      input.pop_front();
      auto replacement = replacementOf(token, input);
      if (!replacement) {
        output.push_back(token);
        continue;
      }
      for (Token& made : *replacement) {
        made.origins.insert(token.origins.begin(), token.origins.end());
        made.origins.insert(token.text);
      }
      input.insert(input.begin(), replacement->begin(), replacement->end());
    }
    return output;
  }

  // Takes a call's arguments from `rest`.
  std::optional<Tokens> replacementOf(const Token& token, Tokens& rest) {
    if (!definitions.contains(token.text) || token.origins.contains(token.text)) return std::nullopt;
    if (!choices.contains(token.text) && undecided.empty()) undecided = token.text;
    if (!choices.contains(token.text) || choices.at(token.text) == Macros::kUndefined) return std::nullopt;
    const std::string& definition = definitions.at(token.text).at(choices.at(token.text));
    Tokens body = tokensOf(definition);
    std::map<std::string, Tokens> arguments;
    if (definition.starts_with('(')) {
      const auto parameters = takeList(body);
      const auto given = takeList(rest);
      if (!parameters || !given || parameters->size() != given->size()) return std::nullopt;
      for (size_t i = 0; i < given->size(); ++i) arguments[spelling((*parameters)[i])] = (*given)[i];
    }
    produced += body.size() + 1;
    return substituted(withoutOuterBlanks(body), arguments);
  }

  Tokens substituted(Tokens body, const std::map<std::string, Tokens>& arguments) {
    const auto takeAsWritten = [&] {
      body = withoutOuterBlanks(body);
      if (body.empty()) return std::string();
      const std::string text = body.front().text;
      body.pop_front();
      return arguments.contains(text) ? spelling(arguments.at(text)) : text;
    };
    Tokens output;
    while (!body.empty() && produced < kMostExpandedTokens) {
      const std::string text = body.front().text;
      body.pop_front();
      const Tokens next = withoutOuterBlanks(body);
      Tokens piece{{text}};
      if (text == "#") {
        piece = {{'"' + takeAsWritten() + '"'}};
      } else if (text == "##") {
        piece = tokensOf(spelling(withoutOuterBlanks(std::exchange(output, {}))) + takeAsWritten());
      } else if (arguments.contains(text)) {
        piece =
            !next.empty() && next.front().text == "##" ? arguments.at(text) : expanded(arguments.at(text));
      }
      produced += piece.size();
      output.insert(output.end(), piece.begin(), piece.end());
    }
    return output;
  }
};

}  // namespace

Macros::Defined Macros::define(const std::string& definition) {
  const std::string name = definition.substr(0, wordLength(definition));
  const std::string rest = definition.substr(name.size());
  auto& known = byName_[name];
  if (std::ranges::count(known, rest) == 0) known.push_back(rest);
  return {name, static_cast<int>(std::ranges::find(known, rest) - known.begin())};
}

std::vector<Macros::Expansion> Macros::expansionsOf(const std::string& text) const {
  std::vector<Expansion> found;
  std::vector<std::map<std::string, int>> open(1);
  for (size_t tried = 0; !open.empty() && tried < kMostCombinations; ++tried) {
    auto choices = std::move(open.back());
    open.pop_back();
    Expander expander{byName_, choices};
    const std::string result = spelling(withoutOuterBlanks(expander.expanded(tokensOf(text))));
    if (expander.undecided.empty()) {
      if (expander.produced < kMostExpandedTokens) found.push_back({result, choices});
      continue;
    }
    for (int number = kUndefined; number < static_cast<int>(definitionsOf(expander.undecided)); ++number) {
      choices[expander.undecided] = number;
      open.push_back(choices);
    }
  }
  return found;
}

}  // namespace clgate::casefile
