#include "diagnostics/Merge.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace tftidy {
namespace {

llvm::Error checkShards(llvm::ArrayRef<Report> parts) {
  std::set<std::uint32_t> seen;
  std::uint32_t count = 0;
  auto fault = [&](std::uint32_t index, llvm::StringRef what) {
    return llvm::createStringError("the report of shard " + llvm::Twine(index) + "/" +
                                   llvm::Twine(count) + " is " + what);
  };
  for (const Report &part : parts) {
    if (!part.shard)
      continue;
    if (count != 0 && count != part.shard->count)
      return llvm::createStringError("some reports are of " + llvm::Twine(count) +
                                     " shards, and some of " + llvm::Twine(part.shard->count));
    count = part.shard->count;
    if (!seen.insert(part.shard->index).second)
      return fault(part.shard->index, "given twice");
  }
  for (std::uint32_t index = 1; index <= count; ++index)
    if (!seen.contains(index))
      return fault(index, "missing");
  return llvm::Error::success();
}

/// Name by name, so that "a/b" comes before "a-b".
template <typename Item>
void sortByPath(std::vector<Item> &items) {
  auto rank = [](char c) { return c == '/' ? 0 : static_cast<unsigned char>(c) + 1; };
  llvm::stable_sort(items, [&](const Item &a, const Item &b) {
    return std::ranges::lexicographical_compare(a.path, b.path, {}, rank, rank);
  });
}

} // namespace

void sortPassedOver(Report &report) { sortByPath(report.passedOver); }

llvm::Expected<Report> merge(std::vector<Report> parts) {
  if (llvm::Error error = checkShards(parts))
    return error;
  Report whole;
  for (Report &part : parts) {
    llvm::move(part.files, std::back_inserter(whole.files));
    llvm::move(part.failures, std::back_inserter(whole.failures));
    llvm::move(part.passedOver, std::back_inserter(whole.passedOver));
  }
  sortByPath(whole.files);
  sortByPath(whole.failures);
  sortPassedOver(whole);

  // Every shard reports a folder that holds nothing, and the models of other kinds.
  auto repeats = std::ranges::unique(whole.failures, {}, &Failure::path);
  whole.failures.erase(repeats.begin(), repeats.end());
  whole.passedOver.erase(std::ranges::unique(whole.passedOver, {}, &PassedOver::path).begin(),
                         whole.passedOver.end());
  if (auto twin = std::ranges::adjacent_find(whole.files, {}, &FileReport::path);
      twin != whole.files.end())
    return llvm::createStringError("'" + twin->path + "' is in more than one of the reports");
  return whole;
}

} // namespace tftidy
