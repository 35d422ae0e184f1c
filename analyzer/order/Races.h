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

  enum class Kind : std::uint8_t {
    WriteWrite,
    ReadWrite,
    Initializer, ///< A read, and the write that gives the variable its first value.
    NotOnVariable,
  };

  Access first;
  Access second;
  Cause cause;
  const Step *step;
  Kind kind;
};

/// The races in each body, among the resources that it tells apart. Not every pair is listed: n
/// unordered writes give n - 1 races. Of a resource with few accesses, each node is in a listed
/// race of every kind that it has; of one with many, some of the nodes are.
class Races {
public:
  explicit Races(Analyses &analyses);

  /// Those on one resource, in one body, are side by side.
  llvm::ArrayRef<Race> all() const { return races; }

  /// The step in which the two accesses race if they are to one resource; else null.
  const Step *stepOfRace(const Access &first, const Access &second);

private:
  class Sweep;

  /// The kinds of listed race that a node is in, as bits, on the last resource that it has one on.
  struct Listed {
    std::uint32_t resource = 0;
    std::uint32_t kinds = 0;
  };

  /// Lists the race, unless both its nodes are already in races of its kind on this resource.
  void add(const Access &first, const Access &second, Race::Cause cause, const Step &step);
  bool takesPart(const Access &access);
  bool mayRace(const Access &first, const Access &second);
  void findUnordered(Accesses::Group group);
  void compareAllPairs(Accesses::Group group);
  void findAcrossIterations(Accesses::Group group);
  void findAcrossRegions(const Node &call);

  Analyses &analyses;
  std::vector<Race> races;
  NodeMap<Listed> listed;
};

} // namespace tftidy
