#pragma once

#include "analyzer/order/Steps.h"
#include "analyzer/state/Accesses.h"

namespace tftidy {

/// Two conflicting accesses that one step makes, in no fixed order.
struct Race {
  enum class Cause : std::uint8_t {
    NoPath,     ///< No edges lead from one to the other.
    Iterations, ///< They are in iterations of a loop that may overlap.
    Regions,    ///< They are in replicas, or regions, that run at the same time.
  };

  Access first;
  Access second;
  Cause cause;
  const Step *step;
};

/// The races in each body, among the resources that it tells apart. An access is in at least one
/// race of each kind (with a read, with a write) that it has with earlier accesses, but not every
/// pair is listed: n unordered writes give n - 1 races.
class Races {
public:
  explicit Races(Analyses &analyses);

  /// Those on one resource, in one body, are side by side.
  llvm::ArrayRef<Race> all() const { return races; }

  /// The step in which the two accesses race if they are to one resource; else null.
  const Step *stepOfRace(const Access &first, const Access &second);

private:
  void findUnordered(Accesses::Group group);
  void findAcrossIterations(Accesses::Group group);
  void findAcrossRegions(const Node &call);

  Analyses &analyses;
  std::vector<Race> races;
};

} // namespace tftidy
