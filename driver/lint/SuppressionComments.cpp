#include "driver/lint/SuppressionComments.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {
namespace {

constexpr llvm::StringLiteral marker = "tf-tidy:";

/// From the `#` or `//` that starts it; empty if the line has none outside its strings.
llvm::StringRef commentIn(llvm::StringRef line, bool isMlir) {
  char openQuote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    char c = line[at];
    if (openQuote) {
      at += c == '\\' ? 1 : 0;
      openQuote = c == openQuote ? '\0' : openQuote;
    } else if (c == '"' || (c == '\'' && !isMlir)) {
      openQuote = c;
    } else if (line.substr(at).starts_with(isMlir ? "//" : "#")) {
      return line.substr(at);
    }
  }
  return {};
}

/// Reads what follows the marker. Returns true if the comment is for the whole file.
bool parse(llvm::StringRef text, SuppressionComment &comment) {
  llvm::StringRef verb =
      text.ltrim().take_while([](char c) { return llvm::isAlnum(c) || c == '-' || c == '_'; });
  text = text.ltrim().drop_front(verb.size()).trim();
  if (verb == "ignore" || verb == "ignore-file") {
    if (text.empty())
      comment.globs.push_back("*");
    else if (text.consume_front("[") && text.contains(']'))
      llvm::SplitString(text.split(']').first, comment.globs, ", \t");
  }
  if (comment.globs.empty())
    comment.fault = "write 'tf-tidy: ignore[RULE, ...]' or 'tf-tidy: ignore-file[RULE, ...]'";
  return verb == "ignore-file";
}

/// The offsets of what a comment on the line from `begin` to `end` is about, in protobuf text: the
/// messages that start on the line, or else the node or the like that the line is in.
std::pair<std::size_t, std::size_t> extentOf(const TextField &outer, std::size_t begin,
                                             std::size_t end) {
  llvm::ArrayRef<TextField> fields = outer.children;
  const TextField *first =
      llvm::partition_point(fields, [&](const TextField &field) { return field.end <= begin; });
  const TextField *past =
      llvm::partition_point(fields, [&](const TextField &field) { return field.begin < end; });
  if (first >= past)
    return {begin, end};
  const TextField &last = *std::prev(past);
  if (last.begin >= begin)
    return {begin, last.end - 1};
  if (last.children.empty())
    return {last.begin, last.end - 1};
  return extentOf(last, begin, end);
}

} // namespace

std::vector<SuppressionComment> suppressionCommentsOf(const ModelFile &file) {
  llvm::StringRef text = file.text();
  if (!text.contains(marker))
    return {};
  std::vector<llvm::StringRef> lines;
  llvm::append_range(lines, llvm::split(text, '\n'));
  auto offsetOf = [&](llvm::StringRef part) -> std::size_t { return part.begin() - text.begin(); };
  auto lineAt = [&](std::size_t offset) -> std::uint32_t {
    auto startsBefore = [&](llvm::StringRef line) {
      return line.begin() && offsetOf(line) <= offset;
    };
    return llvm::partition_point(lines, startsBefore) - lines.begin();
  };

  std::vector<SuppressionComment> comments;
  std::vector<std::size_t> waiting; // Those on lines of their own are about the next line of code.
  for (auto [index, line] : llvm::enumerate(lines)) {
    llvm::StringRef comment = commentIn(line, file.kind() == ModelKind::Mlir);
    if (llvm::StringRef words = comment.ltrim("#/ \t"); words.consume_front(marker)) {
      SuppressionComment &added = comments.emplace_back();
      added.position = {static_cast<std::uint32_t>(index + 1),
                        static_cast<std::uint32_t>(line.size() - comment.size() + 1)};
      added.firstLine = added.lastLine = added.position.line;
      if (parse(words, added))
        std::tie(added.firstLine, added.lastLine) = std::pair(0, lines.size());
      else
        waiting.push_back(comments.size() - 1);
    }
    if (waiting.empty() || line.drop_back(comment.size()).trim().empty())
      continue;
    auto [begin, end] = extentOf(file.outline(), offsetOf(line), offsetOf(line) + line.size());
    for (std::size_t which : std::exchange(waiting, {})) {
      comments[which].firstLine = lineAt(begin);
      comments[which].lastLine = lineAt(end);
    }
  }
  return comments;
}

} // namespace tftidy
