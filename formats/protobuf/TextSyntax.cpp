#include "formats/protobuf/TextSyntax.h"

#include "llvm/ADT/StringExtras.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

namespace tftidy {
namespace {

namespace io = google::protobuf::io;

class Fields : io::ErrorCollector {
public:
  explicit Fields(llvm::StringRef text)
      : input(text.data(), static_cast<int>(text.size())), tokens(&input, this) {
    tokens.set_comment_style(io::Tokenizer::SH_COMMENT_STYLE);
    tokens.set_allow_f_after_float(true);
    tokens.set_allow_multiline_strings(true);
    tokens.Next();
  }

  bool skipAll() {
    while (!is(io::Tokenizer::TYPE_END))
      if (hasError || !skipField())
        return false;
    return !hasError;
  }

private:
  void AddError(int, io::ColumnNumber, const std::string &) override { hasError = true; }

  bool is(io::Tokenizer::TokenType type) { return tokens.current().type == type; }
  bool isOneOf(llvm::StringRef symbols) {
    return is(io::Tokenizer::TYPE_SYMBOL) && symbols.contains(tokens.current().text);
  }
  /// Moves on if `condition` holds, and returns it.
  bool skipIf(bool condition) {
    if (condition)
      tokens.Next();
    return condition;
  }

  bool skipBrackets() {
    int depth = 0;
    do {
      depth += static_cast<int>(isOneOf("{[<")) - static_cast<int>(isOneOf("}]>"));
    } while (tokens.Next() && depth > 0 && !hasError);
    return depth == 0;
  }

  bool skipScalar() {
    if (!is(io::Tokenizer::TYPE_STRING)) {
      skipIf(isOneOf("-"));
      return skipIf(!is(io::Tokenizer::TYPE_SYMBOL) && !is(io::Tokenizer::TYPE_END));
    }
    while (skipIf(is(io::Tokenizer::TYPE_STRING))) {
    }
    return true;
  }

  bool skipField() {
    // Names of fields are in lower case, which tells them from "Error: 404".
    bool hasName = isOneOf("[") ? skipBrackets()
                                : skipIf(is(io::Tokenizer::TYPE_IDENTIFIER) &&
                                         llvm::isLower(tokens.current().text.front()));
    bool hasColon = skipIf(isOneOf(":"));
    if (!hasName || !(isOneOf("{[<") ? skipBrackets() : hasColon && skipScalar()))
      return false;
    skipIf(isOneOf(",;"));
    return true;
  }

  bool hasError = false;
  io::ArrayInputStream input;
  io::Tokenizer tokens;
};

} // namespace

bool isProtobufText(llvm::StringRef text) { return Fields(text).skipAll(); }

} // namespace tftidy
