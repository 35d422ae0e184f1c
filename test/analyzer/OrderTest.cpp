// The analyses of order, against the slow and obvious way to get the same answers.
#include "analyzer/order/Races.h"
#include "analyzer/order/Reachability.h"
#include "test/analyzer/Analysed.h"

#include <random>
#include <set>

namespace tftidy {
namespace {

TEST(Reachability, AgreesWithTheTransitiveClosure) {
  Analysed empty(nodeText("a", "NoOp"));
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    std::size_t size = 1 + (random() % 64);
    std::vector<std::pair<Vertex, Vertex>> edges;
    std::vector<std::uint64_t> ancestors(size);
    for (Vertex to = 0; to < size; ++to) {
      ancestors[to] = std::uint64_t{1} << to;
      for (unsigned count = random() % (2 + (seed % 3)); to > 0 && count > 0; --count) {
        edges.emplace_back(random() % to, to);
        ancestors[to] |= ancestors[edges.back().first];
      }
    }
    auto listEdges = [&](Digraph::AddEdge addEdge) {
      for (auto [from, to] : edges)
        addEdge(from, to);
    };
    Reachability index(Digraph(size, listEdges), empty.get<WorkBudget>());
    for (Vertex from = 0; from < size; ++from)
      for (Vertex to = 0; to < size; ++to)
        ASSERT_EQ(index.reaches(from, to), (ancestors[to] >> from & 1) != 0) << "seed " << seed;
  }
}

/// A random graph of accesses to one variable, some of them in conds, that can also be run.
class RandomGraph {
public:
  using Pair = std::pair<std::string, std::string>;

  explicit RandomGraph(unsigned seed) : random(seed) {
    text = nodeText("v", "VarHandleOp") + nodeText("x", "Placeholder") +
           nodeText("p0", "Placeholder") + nodeText("p1", "Placeholder");
    // Steps treats a graph's first steps differently from the later ones.
    for (unsigned k = 0; seed % 2 == 1 && k < 64; ++k)
      text += nodeText("idle" + std::to_string(k), "NoOp", std::vector<std::string>(16, "^x"));
    // Races takes short cuts on a variable with many accesses.
    for (unsigned k = 0; isCrowded(seed) && k < 128; ++k)
      text += nodeText("unused" + std::to_string(k), "ReadVariableOp", {"v"});
    Set outside = 0;
    while (tasks.size() < 10)
      outside |= random() % 3 == 0 ? addCond(outside) : addAccess(someOf(outside), std::nullopt);
    for (unsigned k = 0; k < 2; ++k)
      add("NoOp", {}, {.waitsFor = outside & static_cast<Set>(random() | random())});
  }

  static bool isCrowded(unsigned seed) { return seed % 3 == 0; }

  /// The conflicting accesses that are ready at the same moment in some schedule of some sink.
  std::set<Pair> enumerateRaces() const {
    std::set<Pair> races;
    Set needed = 0;
    for (const Task &task : tasks)
      needed |= task.waitsFor | task.merges;
    for (unsigned sink = 0; sink < tasks.size(); ++sink)
      for (unsigned predicates = 0; !has(needed, sink) && predicates < 4; ++predicates)
        schedule(liveNodes(sink, predicates), races);
    return races;
  }

  std::string text;

private:
  using Set = std::uint32_t;
  struct Branch {
    unsigned predicate;
    unsigned outcome;
  };
  struct Task {
    Set waitsFor = 0;
    Set merges = 0; ///< It waits for one of these.
    std::optional<Branch> branch;
    Effect effect = Effect::None;
  };

  static bool has(Set set, unsigned index) { return (set >> index & 1) != 0; }
  static std::string nameOf(unsigned index) { return "n" + std::to_string(index); }
  static std::string nameOfOnly(Set set) { return nameOf(std::countr_zero(set)); }
  Set someOf(Set set) { return set & random(); }

  Set add(const std::string &op, std::vector<std::string> inputs, Task task, Set dataInputs = 0) {
    for (unsigned index = 0; index < tasks.size(); ++index)
      if (has(task.waitsFor & ~dataInputs, index))
        inputs.push_back("^" + nameOf(index));
    text += nodeText(nameOf(tasks.size()), op, inputs, attributeText("N", "i: 2"));
    tasks.push_back(task);
    return Set{1} << (tasks.size() - 1);
  }

  Set addAccess(Set waitsFor, std::optional<Branch> branch) {
    if (random() % 3 == 0)
      return add("ResourceGather", {"v", "x"}, {waitsFor, 0, branch, Effect::Read});
    if (random() % 2 == 0)
      return add("AssignVariableOp", {"v", "x"}, {waitsFor, 0, branch, Effect::Assign});
    return add("AssignAddVariableOp", {"v", "x"}, {waitsFor, 0, branch, Effect::Accumulate});
  }

  Set addCond(Set outside) {
    unsigned predicate = random() % 2;
    Set fork = add("Switch", {"x", "p" + std::to_string(predicate)}, {.waitsFor = someOf(outside)});
    std::vector<std::string> results;
    Set ends = 0;
    for (unsigned outcome : {0, 1}) {
      Branch branch{predicate, outcome};
      Set pivot = add("Identity", {nameOfOnly(fork) + ":" + std::to_string(outcome)},
                      {fork, 0, branch}, fork);
      Set inside = 0;
      for (unsigned count = random() % 3; count > 0; --count)
        inside |= addAccess(pivot | someOf(inside), branch);
      Set end = add("Identity", {nameOfOnly(pivot)}, {pivot | inside, 0, branch}, pivot);
      results.push_back(nameOfOnly(end));
      ends |= end;
    }
    return add("Merge", results, {.merges = ends});
  }

  Set liveNodes(unsigned sink, unsigned predicates) const {
    Set needed = Set{1} << sink;
    Set dead = 0;
    for (unsigned index = sink + 1; index-- > 0;) {
      const Task &task = tasks[index];
      needed |= has(needed, index) ? task.waitsFor | task.merges : 0;
      if (task.branch && (predicates >> task.branch->predicate & 1) != task.branch->outcome)
        dead |= Set{1} << index;
    }
    return needed & ~dead;
  }

  void schedule(Set live, std::set<Pair> &races) const {
    std::vector<Set> pending = {0};
    llvm::DenseSet<Set> seen;
    while (!pending.empty()) {
      Set done = pending.back();
      pending.pop_back();
      std::vector<unsigned> ready;
      for (auto [index, task] : llvm::enumerate(tasks)) {
        if (!has(live & ~done, index) || (task.waitsFor & ~done) != 0 ||
            (task.merges != 0 && (task.merges & done) == 0))
          continue;
        for (unsigned other : ready)
          if (Effect effect = tasks[other].effect;
              effect != Effect::None && task.effect != Effect::None &&
              (effect != task.effect || effect == Effect::Assign))
            races.emplace(nameOf(other), nameOf(index));
        ready.push_back(index);
        if (Set next = done | Set{1} << index; seen.insert(next).second)
          pending.push_back(next);
      }
    }
  }

  std::mt19937 random;
  std::vector<Task> tasks;
};

TEST(Races, AgreeWithEverySchedule) {
  unsigned racyGraphs = 0;
  constexpr unsigned graphCount = 300;
  for (unsigned seed = 0; seed < graphCount; ++seed) {
    RandomGraph random(seed);
    SCOPED_TRACE(random.text);
    Analysed model(random.text);
    auto &races = model.get<Races>();

    std::set<RandomGraph::Pair> pairs;
    std::set<const Node *> racers;
    for (Accesses::Group group : model.get<Accesses>().in(model.graph->bodies.front()))
      for (const Access &first : group)
        for (const Access &second : group)
          if (first.node->id < second.node->id && races.stepOfRace(first, second)) {
            pairs.emplace(first.node->name, second.node->name);
            racers.insert({first.node, second.node});
          }
    ASSERT_EQ(pairs, random.enumerateRaces());

    std::set<const Node *> listed;
    for (const Race &race : races.all())
      listed.insert({race.first.node, race.second.node});
    ASSERT_EQ(listed.empty(), racers.empty());
    ASSERT_TRUE(RandomGraph::isCrowded(seed) ? std::ranges::includes(racers, listed)
                                             : listed == racers);
    racyGraphs += pairs.empty() ? 0 : 1;
  }
  // Both answers must be common, or the test shows little.
  EXPECT_GT(racyGraphs, graphCount / 10);
  EXPECT_LT(racyGraphs, graphCount - (graphCount / 10));
}

TEST(Races, LongRunsOfWritesTakeLittleOfTheBudget) {
  constexpr unsigned length = 3000;
  std::string text = nodeText("v", "VarHandleOp") + nodeText("m0", "Placeholder");
  for (unsigned k = 0; k < length; ++k) {
    std::string id = std::to_string(k);
    text += nodeText("p" + id, "Placeholder") + nodeText("s" + id, "Switch", {"m" + id, "p" + id}) +
            nodeText("set" + id, "AssignVariableOp", {"v", "s" + id + ":1"}) +
            nodeText("i" + id, "Identity", {"s" + id + ":1", "^set" + id}) +
            nodeText("m" + std::to_string(k + 1), "Merge", {"s" + id, "i" + id}) +
            nodeText("alone" + id, "AssignVariableOp", {"v", "m0"});
  }
  text += nodeText("late", "AssignVariableOp", {"v", "m" + std::to_string(length - 1)}) +
          nodeText("step", "NoOp", {"^late", "^m" + std::to_string(length)});
  Analysed model(text);
  // Comparing every pair would take far more than the million that this leaves of the fixed part.
  model.get<WorkBudget>().spend(99'000'000 + (500 * model.graph->nodes.size()));

  llvm::ArrayRef<Race> races = model.get<Races>().all();
  EXPECT_FALSE(model.get<WorkBudget>().isSpent());
  ASSERT_EQ(races.size(), 1U);
  EXPECT_EQ(races[0].first.node, &model["set" + std::to_string(length - 1)]);
  EXPECT_EQ(races[0].second.node, &model["late"]);
}

} // namespace
} // namespace tftidy
