#include "importers/mlir/Limits.h"

#include "formats/ReadError.h"
#include "importers/mlir/Scanner.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace tftidy {
namespace {

constexpr size_t maxDepth = 512;
/// The parser of affine expressions recurses at each operator, with no need for brackets.
constexpr size_t maxAffineTokens = 2048;
constexpr size_t maxExpansionFactor = 64;
/// Each element of a type takes its whole width, and reading a number is quadratic in its digits.
constexpr size_t maxIntegerBits = 1024;
constexpr size_t maxDigits = 4096;
constexpr size_t freeResults = 16;
constexpr size_t freeExpansionBytes = 1 << 20;
/// All the uses of aliases may come to this many times what one alias may.
constexpr size_t maxUsesFactor = 16;

/// How deep and how long some text is once its aliases are written out.
struct Extent {
  size_t depth = 0;
  size_t bytes = 0;
};

class LimitChecker {
public:
  explicit LimitChecker(const SourceText &source) : source(source), scanner(source.text) {}

  llvm::Error run();

private:
  void trackBrackets(StringRef token);
  void trackAliases(StringRef token, StringRef previous);
  void trackResultNumbers(StringRef token, StringRef previous);
  void trackImpliedResults(StringRef token, StringRef previous);
  llvm::Error refuse(StringRef token, const llvm::Twine &cause) const {
    Position position = source.positionOf(token.begin());
    return readError(cause, position.line, position.column);
  }

  const SourceText &source;
  Scanner scanner;
  std::string closers; ///< What each open bracket waits for.
  llvm::DenseMap<StringRef, Extent> aliases;
  StringRef alias;      ///< The one that is being defined, if any.
  Extent extent;        ///< Of that definition so far, or else of the latest token.
  size_t usedBytes = 0; ///< Of the aliases that ops use.
  llvm::DenseMap<StringRef, size_t> highestResult;
  size_t resultSlots = 0; ///< The sum of those.

  /// A `tf_device.replicate` that has not ended.
  struct Replicate {
    size_t depth;
    uint32_t replicas = 0;
    bool isReturning = false;
  };
  std::vector<Replicate> replicates;
  size_t impliedResults = 0;
};

/// Whether `token`, outside all brackets, can only be the start of an op.
bool startsOp(StringRef token, StringRef previous) {
  return token[0] == '%' || (previous != "=" && token[0] == '"') ||
         (token.contains('.') && llvm::isAlpha(token[0])) || token == "module";
}

/// The width of the type in a token such as `i32` or `2x3xui8`, or else 0.
uint64_t integerWidthIn(StringRef token) {
  auto [before, digits] = token.ltrim("0123456789x").split('i');
  uint64_t width = 0;
  bool isType =
      (before.empty() || before == "s" || before == "u") && !digits.consumeInteger(10, width);
  return isType ? width : 0;
}

} // namespace

void LimitChecker::trackBrackets(StringRef token) {
  if (token.size() != 1)
    return;
  if (size_t kind = StringRef("([{<").find(token[0]); kind != StringRef::npos)
    closers.push_back(")]}>"[kind]);
  else if (closers.ends_with(token[0]))
    closers.pop_back();
}

void LimitChecker::trackAliases(StringRef token, StringRef previous) {
  bool isAlias = token[0] == '#' || token[0] == '!';
  bool defines = isAlias && closers.empty() && scanner.peek() == "=";
  if (defines || (closers.empty() && startsOp(token, previous))) {
    if (!alias.empty())
      aliases[alias] = extent;
    alias = defines ? token : StringRef();
  }
  if (defines || alias.empty())
    extent = {};
  Extent own = isAlias ? aliases.lookup(token) : Extent();
  extent.depth = std::max(extent.depth, closers.size() + own.depth);
  extent.bytes += token.size() + own.bytes;
  if (alias.empty())
    usedBytes += own.bytes;
}

/// For a use such as `%x#7`, the parser makes room for all the results up to that one.
void LimitChecker::trackResultNumbers(StringRef token, StringRef previous) {
  uint32_t number = 0;
  if (!previous.starts_with("%") || !token.consume_front("#") || token.getAsInteger(10, number) ||
      number < freeResults)
    return;
  size_t &highest = highestResult[previous];
  if (number > highest)
    resultSlots += number - std::exchange(highest, number);
}

/// The custom forms of two ops state a number of results, and do not list their types.
void LimitChecker::trackImpliedResults(StringRef token, StringRef previous) {
  if (uint32_t outputs = 0; previous == "of" && !token.getAsInteger(0, outputs))
    impliedResults += outputs;
  if (token == "tf_device.replicate")
    replicates.push_back({closers.size()});
  if (replicates.empty())
    return;
  Replicate &open = replicates.back();
  if (open.isReturning && token[0] == '%')
    impliedResults += open.replicas;
  else if (open.isReturning && token == "}")
    replicates.pop_back();
  else if (closers.size() != open.depth + 1)
    return;
  else if (token.trim('"') == "tf_device.return")
    open.isReturning = true;
  else if (previous.trim('"') == "n" && token == "=" && open.replicas == 0)
    scanner.peek().getAsInteger(0, open.replicas);
}

llvm::Error LimitChecker::run() {
  size_t maxBytes = freeExpansionBytes + (maxExpansionFactor * source.text.size());
  size_t affineDepth = 0;
  size_t affineTokens = 0;
  StringRef previous;
  for (StringRef token = scanner.next(); !token.empty(); previous = token, token = scanner.next()) {
    trackBrackets(token);
    trackAliases(token, previous);
    trackResultNumbers(token, previous);
    if (resultSlots > freeExpansionBytes + source.text.size())
      return refuse(token, "this result number is too large");
    trackImpliedResults(token, previous);
    if (impliedResults > freeExpansionBytes + source.text.size())
      return refuse(token, "the ops up to here have too many results for a text of this size");
    if (extent.depth > maxDepth)
      return refuse(token, "nested too deeply: the limit is " + llvm::Twine(maxDepth) + " levels");
    if (extent.bytes > maxBytes)
      return refuse(token, "this alias is too large when the aliases in it are written out");
    if (usedBytes > maxUsesFactor * maxBytes)
      return refuse(token, "the text is too large when its aliases are written out");
    if (llvm::isDigit(token[0]) && token.size() > maxDigits)
      return refuse(token, "this number or shape is too large: the limit is " +
                               llvm::Twine(maxDigits) + " characters");
    // An attribute may have any name.
    if (integerWidthIn(token) > maxIntegerBits && scanner.peek() != "=")
      return refuse(token, "this integer type is too large: the limit is " +
                               llvm::Twine(maxIntegerBits) + " bits");

    if (previous == "affine_map" || previous == "affine_set")
      affineDepth = closers.size();
    if (closers.size() < affineDepth)
      affineDepth = affineTokens = 0;
    if (affineDepth != 0 && ++affineTokens > maxAffineTokens)
      return refuse(token, "this affine expression is nested too deeply");
  }
  return llvm::Error::success();
}

llvm::Error checkLimits(const SourceText &source) { return LimitChecker(source).run(); }

} // namespace tftidy
