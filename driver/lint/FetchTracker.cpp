#include "driver/lint/FetchTracker.h"

#include "analyzer/DisplayNames.h"
#include "analyzer/structure/Names.h"
#include "formats/ReadError.h"
#include "support/Suggest.h"

namespace tftidy {

FetchTracker::FetchTracker(const ResolvedSettings &settings) {
  for (const std::string &fetch : settings.assumptions.fetches)
    unmatched.push_back({settings.fetchesName, fetch, ""});
  for (const std::string &feed : settings.assumptions.feeds)
    unmatched.push_back({settings.feedsName, feed, ""});
}

void FetchTracker::add(Analyses &program) {
  if (unmatched.empty() || program.graph.bodies.empty())
    return;
  auto &names = program.get<Names>();
  llvm::erase_if(unmatched, [&](const Unmatched &entry) { return names.findFetch(entry.fetch); });
  for (Unmatched &entry : unmatched)
    if (const Node *near =
            names.nearest(program.graph.bodies.front(), entry.fetch.split(':').first))
      entry.suggestion = didYouMean(near->name);
}

llvm::Error FetchTracker::finish() const {
  if (unmatched.empty())
    return llvm::Error::success();
  return readError(unmatched.front().flag + " names " + quote(unmatched.front().fetch) +
                   ", which is not in the model" + unmatched.front().suggestion);
}

} // namespace tftidy
