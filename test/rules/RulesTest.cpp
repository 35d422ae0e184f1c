// What must hold for every rule. The cases of each are in the lit test that has its name.
#include "driver/check/Check.h"
#include "rules/Engine.h"
#include "rules/Subject.h"
#include "test/analyzer/Analysed.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <map>
#include <random>
#include <set>

namespace tftidy {
namespace {

using testing::Contains;
using testing::Each;
using testing::Field;
using testing::Ne;

std::vector<Finding> findingsOf(llvm::StringRef model, llvm::StringRef flags = "") {
  CheckOptions options;
  auto [flag, value] = flags.split(' ');
  if (flag == "--fetch")
    options.fetches = {value.str()};
  else if (flag == "--target-version")
    options.targetVersion = value;
  else if (flag == "--select")
    options.select = {value.str()};
  else if (flag == "--devices")
    for (llvm::StringRef device : llvm::split(value, ','))
      options.devices.push_back(device.str());
  else
    EXPECT_EQ(flags, "");
  Scratch scratch;
  return llvm::cantFail(check(scratch.write("model", model), options)).files.at(0).findings;
}

TEST(Rules, AreSortedNamedAndTested) {
  llvm::Regex pattern("^(alias|asset|checkpoint|colocation|graph|order|ref|runtime|shape|signature)"
                      "(-[a-z][a-z0-9]*)+$");
  llvm::StringRef previous;
  for (const RuleInfo *rule : ruleCatalog()) {
    SCOPED_TRACE(rule->name.str());
    EXPECT_TRUE(pattern.match(rule->name));
    EXPECT_TRUE(std::exchange(previous, rule->name) < rule->name);
    for (llvm::StringRef prose : {rule->summary, rule->why, rule->remedy})
      EXPECT_TRUE(prose.ends_with("."));
    auto [family, what] = rule->name.split('-');
    EXPECT_TRUE(llvm::sys::fs::exists(llvm::sys::path::parent_path(__FILE__) + "/" + family + "/" +
                                      what + ".test"));
  }
}

TEST(Rules, FireOnTheirBadExampleOnly) {
  for (const RuleInfo *rule : ruleCatalog()) {
    if (rule->bad.empty()) // It takes a huge graph, or more files than one.
      continue;
    SCOPED_TRACE(rule->name.str());
    EXPECT_THAT(findingsOf(rule->bad, rule->exampleFlags),
                Contains(AllOf(Field(&Finding::rule, rule->name),
                               Field(&Finding::severity, rule->severity))));
    EXPECT_THAT(findingsOf(rule->good, rule->exampleFlags),
                Each(AllOf(Field(&Finding::rule, Ne(rule->name)),
                           Field(&Finding::severity, Ne(Severity::Error)))));
  }
}

/// The nodes of a random graph of reads and writes, in which node k is called `names[k]`.
std::vector<std::string> randomNodes(unsigned seed, llvm::ArrayRef<std::string> names) {
  std::mt19937 random(seed);
  std::vector<std::string> nodes;
  std::vector<std::string> values;
  auto add = [&](const std::string &op, std::vector<std::string> inputs, const std::string &rest) {
    for (unsigned count = random() % 3; !inputs.empty() && count > 0; --count)
      inputs.push_back("^" + names[random() % nodes.size()]);
    nodes.push_back(nodeText(names[nodes.size()], op, inputs, rest));
    return names[nodes.size() - 1];
  };
  std::string dtype = attributeText("dtype", "type: DT_FLOAT");
  std::string typed = attributeText("T", "type: DT_FLOAT");
  std::string declared = dtype + attributeText("shape", "shape {}");
  std::string ref = add("VariableV2", {}, declared);
  std::string handle = add("VarHandleOp", {}, declared);
  std::string predicate = add("Placeholder", {}, attributeText("dtype", "type: DT_BOOL"));
  values.push_back(add("Placeholder", {}, dtype));
  while (nodes.size() < names.size()) {
    std::string one = values[random() % values.size()];
    std::string other = values[random() % values.size()];
    switch (random() % 10) {
    case 0:
      values.push_back(add("Identity", {ref}, typed));
      break;
    case 1:
      values.push_back(
          add("Assign", {ref, one}, typed + attributeText("validate_shape", "b: false")));
      break;
    case 2:
      values.push_back(add("AssignAdd", {ref, one}, typed));
      break;
    case 3:
      values.push_back(add("ReadVariableOp", {handle}, dtype));
      break;
    case 4:
      add(random() % 2 == 0 ? "AssignVariableOp" : "AssignAddVariableOp", {handle, one}, dtype);
      break;
    case 5:
      values.push_back(add("Switch", {one, predicate}, typed));
      values.push_back(values.back() + ":1");
      break;
    case 6:
      values.push_back(add("Merge", {one, other}, typed + attributeText("N", "i: 2")));
      break;
    default:
      values.push_back(add("Sub", {one, other}, typed));
    }
  }
  return nodes;
}

/// Each finding's rule and severity, and the indices in `names` of the nodes that it is about.
std::multiset<std::pair<std::string, std::set<std::ptrdiff_t>>>
outlineOf(llvm::ArrayRef<std::string> nodes, llvm::ArrayRef<std::string> names) {
  std::multiset<std::pair<std::string, std::set<std::ptrdiff_t>>> outline;
  for (const Finding &finding : findingsOf(llvm::join(nodes, ""))) {
    auto indexOf = [&](const ModelLocation &place) {
      return llvm::find(names, *place.node) - names.begin();
    };
    // Any step that runs a race will do as its example, as will any use of an unset variable.
    std::set<std::ptrdiff_t> about;
    if (finding.rule != "order-uninitialized")
      about.insert(indexOf(finding.place));
    for (const RelatedLocation &related : finding.related)
      if (!related.message.ends_with("runs both"))
        about.insert(indexOf(related.place));
    outline.emplace((finding.rule + " " + toString(finding.severity)).str(), about);
  }
  return outline;
}

TEST(Rules, KeepTheirSubjectsWhenNodesAreReordered) {
  auto subjectsOf = [](llvm::ArrayRef<std::string> nodes, llvm::StringRef flags) {
    std::multiset<std::string> subjects;
    for (const Finding &finding : findingsOf(llvm::join(nodes, "\n"), flags))
      subjects.insert(finding.rule.str() + " " + finding.subject);
    return subjects;
  };
  auto expectSame = [&](std::vector<std::string> nodes, llvm::StringRef flags) {
    auto expected = subjectsOf(nodes, flags);
    std::ranges::reverse(nodes);
    EXPECT_EQ(subjectsOf(nodes, flags), expected) << llvm::join(nodes, "\n");
  };

  std::vector<std::string> names(20);
  for (auto [index, name] : llvm::enumerate(names))
    name = "n" + std::to_string(index);
  for (unsigned seed = 0; seed < 100; ++seed)
    expectSame(randomNodes(seed, names), "");
  for (const RuleInfo *rule : ruleCatalog()) {
    if (!rule->bad.starts_with("\nnode {"))
      continue;
    std::vector<std::string> nodes;
    for (llvm::StringRef node : llvm::drop_begin(llvm::split(rule->bad, "\nnode {")))
      nodes.push_back("node {" + node.str());
    expectSame(nodes, rule->exampleFlags);
  }
}

TEST(Rules, KnowAFunctionWithoutItsSerialNumbers) {
  EXPECT_EQ(rules::subjectOfFunction("__inference_dense_1_call_123"), "__inference_dense_1_call_N");
  EXPECT_EQ(rules::subjectOfFunction("while_body_12_grad_34"), "while_body_N_grad_N");
  EXPECT_EQ(rules::subjectOfFunction("cond_true_7_rewritten"), "cond_true_N_rewritten");
  EXPECT_EQ(rules::subjectOfFunction("main"), "main");
}

TEST(Rules, DependOnNeitherTheNamesNorTheOrderOfNodes) {
  std::set<std::string> fired;
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::vector<std::string> names(20);
    for (auto [index, name] : llvm::enumerate(names))
      name = "n" + std::to_string(index);
    std::vector<std::string> original = randomNodes(seed, names);
    auto expected = outlineOf(original, names);

    std::mt19937 random(seed);
    llvm::shuffle(names.begin(), names.end(), random);
    std::vector<std::string> shuffled = randomNodes(seed, names);
    llvm::shuffle(shuffled.begin(), shuffled.end(), random);
    ASSERT_EQ(outlineOf(shuffled, names), expected) << llvm::join(original, "");
    for (const auto &[rule, about] : expected)
      fired.insert(rule);
  }
  EXPECT_THAT(
      fired, testing::IsSupersetOf({"order-read-write warning", "order-write-write warning",
                                    "order-initializer-race warning", "order-uninitialized warning",
                                    "ref-overwritten-read warning", "ref-stale-read warning"}));
}

} // namespace
} // namespace tftidy
