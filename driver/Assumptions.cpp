#include "driver/Assumptions.h"

#include "analyzer/Spell.h"
#include "analyzer/structure/Names.h"
#include "formats/ReadError.h"

namespace tftidy {

llvm::Expected<DeviceSpec> parseDevice(llvm::StringRef name) {
  std::optional<DeviceSpec> device = DeviceSpec::parse(name);
  if (!device || (*device)[DeviceSpec::Type].empty())
    return llvm::createStringError(quote(name) +
                                   " does not name a device; write it like '/device:GPU:0' or "
                                   "'/job:worker/replica:0/task:1/device:CPU:0'");
  for (auto part : {DeviceSpec::Job, DeviceSpec::Replica, DeviceSpec::Task, DeviceSpec::Number})
    if ((*device)[part].empty())
      device->set(part, part == DeviceSpec::Job ? "localhost" : "0");
  return *device;
}

FetchTracker::FetchTracker(const Criteria &criteria) {
  for (const std::string &fetch : criteria.assumptions.fetches)
    unmatched.push_back({criteria.fetchesName, fetch, ""});
  for (const std::string &feed : criteria.assumptions.feeds)
    unmatched.push_back({criteria.feedsName, feed, ""});
}

void FetchTracker::add(Analyses &program) {
  if (unmatched.empty() || program.graph.bodies.empty())
    return;
  auto &names = program.get<Names>();
  llvm::erase_if(unmatched, [&](const Unmatched &entry) { return names.findFetch(entry.fetch); });
  for (Unmatched &entry : unmatched)
    if (const Node *near =
            names.nearest(program.graph.bodies.front(), entry.fetch.split(':').first))
      entry.suggestion = "; did you mean " + quote(near->name) + "?";
}

llvm::Error FetchTracker::finish() const {
  if (unmatched.empty())
    return llvm::Error::success();
  return readError(unmatched.front().flag + " names " + quote(unmatched.front().fetch) +
                   ", which is not in the model" + unmatched.front().suggestion);
}

} // namespace tftidy
