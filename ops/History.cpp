#include "ops/History.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"

#include <vector>

namespace tftidy::history {
namespace {

using llvm::StringRef;

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr char historyTable[] = {
#embed "history.tsv"
};
constexpr char packageTable[] = {
#embed "packages.tsv"
};
#pragma clang diagnostic pop

/// What follows `subject` on each of its lines. A table is sorted by its first column.
llvm::SmallVector<StringRef> rowsOf(llvm::ArrayRef<char> table, StringRef subject) {
  StringRef text(table.data(), table.size());
  auto lineAround = [&](std::size_t at) { return text.rfind('\n', at) + 1; };
  auto subjectAt = [&](std::size_t start) { return text.substr(start).split('\t').first; };
  auto offsets = llvm::seq<std::size_t>(0, text.size());
  auto first = llvm::partition_point(
      offsets, [&](std::size_t at) { return subjectAt(lineAround(at)) < subject; });

  llvm::SmallVector<StringRef> rows;
  for (text = text.substr(first - offsets.begin()); !text.empty() && subjectAt(0) == subject;
       text = text.split('\n').second)
    rows.push_back(text.split('\n').first.split('\t').second);
  return rows;
}

/// Reads "-1.15,2.4,2.8-".
ReleaseSet parseRanges(StringRef text) {
  auto position = [](StringRef name) -> std::size_t {
    llvm::ArrayRef<Release> all = releases();
    return std::ranges::find(all, name, &Release::name) - all.begin();
  };
  ReleaseSet set;
  for (StringRef range : llvm::split(text, ',')) {
    auto [first, last] = range.contains('-') ? range.split('-') : std::pair(range, range);
    std::size_t end = last.empty() ? releases().size() : position(last) + 1;
    for (std::size_t index = first.empty() ? 0 : position(first); index < end; ++index)
      set.set(index);
  }
  return set;
}

Fact parseFact(StringRef row) {
  auto [statement, ranges] = row.split('\t');
  auto [verb, rest] = statement.split(' ');
  auto [attribute, values] = rest.split(' ');
  using Kind = Fact::Kind;
  Kind kind = llvm::StringSwitch<Kind>(verb)
                  .Case("op", Kind::Exists)
                  .Case("cpu", attribute.empty() ? Kind::HasCpuKernel : Kind::RunsOnCpu)
                  .Case("has", Kind::HasAttribute)
                  .Case("requires", Kind::RequiresAttribute)
                  .Case("minimum", Kind::Minimum)
                  .Case("maximum", Kind::Maximum)
                  .Case("allows", Kind::Allows);
  return {kind, attribute, llvm::to_vector<2>(llvm::split(values, ' ')), parseRanges(ranges)};
}

} // namespace

llvm::ArrayRef<Release> releases() {
  static const std::vector<Release> all = [] {
    std::vector<Release> list;
    for (StringRef row : rowsOf(historyTable, "#release")) {
      auto [facts, name] = row.split('\t');
      list.push_back({name, 0, facts.ends_with("refuses")});
      facts.consumeInteger(10, list.back().graphVersion);
    }
    return list;
  }();
  return all;
}

ReleaseSet everyRelease() { return {(std::uint64_t{1} << releases().size()) - 1}; }

std::size_t indexOf(llvm::VersionTuple version) {
  std::size_t index = releases().size() - 1;
  for (llvm::VersionTuple own; !version.empty() && index > 0; --index)
    if (!own.tryParse(releases()[index].name) && own <= version)
      break;
  return index;
}

llvm::SmallVector<Fact, 0> factsOf(StringRef op) {
  llvm::SmallVector<Fact, 0> facts;
  // The other lines of the table start with a sign.
  if (!op.starts_with("#") && !op.starts_with("$"))
    for (StringRef row : rowsOf(historyTable, op))
      facts.push_back(parseFact(row));
  return facts;
}

ReleaseSet releasesWhere(StringRef op, Fact::Kind kind, StringRef attribute) {
  for (const Fact &fact : factsOf(op))
    if (fact.kind == kind && fact.attribute == attribute)
      return fact.releases;
  return everyRelease();
}

ReleaseSet releasesWithDtype(StringRef dtype) {
  static const llvm::StringMap<ReleaseSet> listed = [] {
    llvm::StringMap<ReleaseSet> sets;
    for (StringRef row : rowsOf(historyTable, "$dtypes"))
      for (auto [names, ranges] = row.split('\t'); StringRef name : llvm::split(names, ' '))
        sets.try_emplace(name, parseRanges(ranges));
    return sets;
  }();
  auto found = listed.find(dtype);
  return found == listed.end() ? everyRelease() : found->second;
}

StringRef packageOf(StringRef op) {
  llvm::SmallVector<StringRef> rows = rowsOf(packageTable, op);
  return rows.empty() ? "" : rows.front();
}

} // namespace tftidy::history
