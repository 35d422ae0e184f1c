#include "prover/Interface.h"

#include "analyzer/DisplayNames.h"
#include "analyzer/order/Steps.h"
#include "analyzer/structure/CallGraph.h"
#include "analyzer/structure/Names.h"
#include "model/MetaGraph.h"
#include "prover/Declarations.h"
#include "prover/terms/Describe.h"

#include <map>

namespace tftidy::prover {
namespace {

/// A node, or one of its tensors, that a step asks for.
struct Root {
  const Node *node = nullptr;
  const Value *value = nullptr;
};

/// What may stand for a ref of the original.
enum class RefUse : std::uint8_t { Value, ValueOrHandle };

class InterfaceComparison {
public:
  InterfaceComparison(Correspondence &proof, Dependencies &dependencies,
                      std::vector<StepPair> &steps)
      : proof(proof), dependencies(dependencies), steps(steps) {}

  Outcome compareSignatures() {
    const auto &after = proof.fixed.analyses.model().signatures();
    for (const auto &[key, signature] : proof.original.analyses.model().signatures()) {
      begin("the signature " + quote(key));
      for (auto [one, other] : llvm::zip_equal(signature.inputs, after.at(key).inputs))
        for (auto [before, now] : llvm::zip_equal(one.graphTensors, other.graphTensors))
          if (termOf(before.second, proof.original) != termOf(now.second, proof.fixed))
            return gap("the input " + quote(before.first), "it feeds another tensor",
                       quote(before.second), quote(now.second));
      for (auto [one, other] : llvm::zip_equal(signature.outputs, after.at(key).outputs))
        for (auto [before, now] : llvm::zip_equal(one.graphTensors, other.graphTensors))
          if (Outcome outcome =
                  addNamed(before.second, now.second, "the output " + quote(before.first)))
            return outcome;
      if (Outcome outcome = finish())
        return outcome;
    }
    return std::nullopt;
  }

  Outcome compareFetches() {
    if (proof.original.analyses.assumptions.fetches.empty())
      return std::nullopt;
    begin("the step of the fetches");
    for (const std::string &text : proof.original.analyses.assumptions.fetches)
      if (Outcome outcome = addNamed(text, text, quote(text)))
        return outcome;
    return finish();
  }

  /// Each entry of a collection, and each node that the saver or an asset names, is a step.
  Outcome compareReferences() {
    ReferenceLists after = listsOf(proof.fixed.graph);
    for (const auto &[key, references] : listsOf(proof.original.graph)) {
      std::string owner = titleOf(*references.front());
      llvm::ArrayRef<const Reference *> others = after[key];
      if (others.size() != references.size())
        return Gap{nullptr, owner, "it names other nodes", pluralize(references.size(), "name"),
                   pluralize(others.size(), "name")};
      for (auto [one, other] : llvm::zip_equal(references, others)) {
        begin(formatMessage("{0} of {1}", quote(one->text), owner));
        bool isField = one->kind == ReferenceKind::CollectionField;
        if (Outcome outcome =
                add({one->node, one->value}, {other->node, other->value}, quote(one->text),
                    isField ? RefUse::ValueOrHandle : RefUse::Value))
          return outcome;
        if (Outcome outcome = finish())
          return outcome;
      }
      after.erase(key);
    }
    if (!after.empty())
      return Gap{nullptr, titleOf(*after.begin()->second.front()), "only the fixed model has it"};
    return std::nullopt;
  }

  Outcome compareBody(const Body &body) {
    const Body &other = *proof.bodies[body];
    if (body.result && other.result) {
      // The two are paired anchors, so they have been compared.
      begin(displayName(body));
      steps.back().originalRoots = {body.result};
      steps.back().fixedRoots = {other.result};
      for (auto [one, now] : llvm::zip(body.result->inputs, other.result->inputs))
        steps.back().fetched.push_back({one.value, now.value});
    }
    if (proof.original.analyses.get<CallGraph>().isCalled(body))
      return std::nullopt;
    const Digraph &edges = proof.original.analyses.get<Topology>().edges();
    for (const Node *node : body.nodes)
      if (node->isOp() && edges.successors(node->id).empty() &&
          !proof.original.analyses.get<Steps>().isAskedFor(*node))
        if (Outcome outcome = compareSink(*node, other))
          return outcome;
    return std::nullopt;
  }

private:
  using ReferenceLists =
      std::map<std::pair<ReferenceKind, llvm::StringRef>, std::vector<const Reference *>>;

  /// Signatures go by their keys, and the contexts of conds and loops only serve to build graphs.
  static ReferenceLists listsOf(const Graph &graph) {
    ReferenceLists lists;
    for (const Reference &reference : graph.references)
      if (reference.kind != ReferenceKind::SignatureInput &&
          reference.kind != ReferenceKind::SignatureOutput &&
          (reference.kind != ReferenceKind::CollectionField ||
           !reference.owner.ends_with("_context")))
        lists[{reference.kind, reference.owner}].push_back(&reference);
    return lists;
  }

  static std::string titleOf(const Reference &reference) {
    if (reference.kind == ReferenceKind::CollectionEntry ||
        reference.kind == ReferenceKind::CollectionField)
      return "the collection " + quote(reference.owner);
    return reference.kind == ReferenceKind::Asset ? "the assets" : "the saver";
  }

  static Term termOf(llvm::StringRef name, const Side &side) {
    const Value *value = findTensor(name, side.analyses);
    return value ? side.symbols[*value].term : Term::None;
  }

  Outcome compareSink(const Node &sink, const Body &body) {
    const Node *other = sink.hasName ? proof.fixed.analyses.get<Names>().find(body, sink.name)
                                     : proof.original.counterparts[sink];
    // Nobody can ask for a node that is in a loop or has no name, and its anchors are paired.
    if (proof.orderIn(proof.original).loopOf(sink) || (!other && !sink.hasName))
      return std::nullopt;
    if (!other && sink.is(ops::Identity) && sink.inputs.size() == 1 && sink.controls.empty() &&
        sink.inputs[0].value->node->op->semantics.makes == StateKind::RefVariable)
      return std::nullopt; // A variable's `read` is an accident of how it was made.

    begin("the step that runs " + displayName(sink));
    if (!other || sink.outputs.empty())
      if (Outcome outcome = add({&sink}, {other}, displayName(sink), RefUse::ValueOrHandle))
        return outcome;
    for (const Value &output : sink.outputs) {
      // A RefMerge keeps its name for its value, and its index moves.
      if (output.port > 0 && sink.outputs[0].isRef() && other->outputs.size() == 1)
        break;
      const Value *value =
          output.port < other->outputs.size() ? &other->outputs[output.port] : nullptr;
      if (Outcome outcome =
              add({&sink, &output}, {other, value}, displayName(output), RefUse::ValueOrHandle))
        return outcome;
    }
    return finish();
  }

  void begin(std::string title) {
    steps.push_back({.title = std::move(title)});
    waitsInOriginal.clear();
    waitsInFixed.clear();
  }

  Gap gap(std::string subject, std::string reason, std::string inOriginal = "",
          std::string inFixed = "") const {
    return {nullptr,
            std::move(subject),
            std::move(reason),
            std::move(inOriginal),
            std::move(inFixed),
            steps.back().title};
  }

  Outcome addNamed(llvm::StringRef before, llvm::StringRef after, const std::string &subject) {
    auto find = [](llvm::StringRef text, const Side &side) {
      return Root{side.analyses.get<Names>().findFetch(text), findTensor(text, side.analyses)};
    };
    Root root = find(before, proof.original);
    return root.node ? add(root, find(after, proof.fixed), subject, RefUse::Value) : std::nullopt;
  }

  Outcome add(Root before, Root after, const std::string &subject, RefUse refUse) {
    if (!after.node)
      return gap(subject, "the fixed model lacks it", describe(*before.node, proof.original));
    StepPair &step = steps.back();
    step.originalRoots.push_back(before.node);
    step.fixedRoots.push_back(after.node);
    bool isWriteWithoutValue = before.value && before.value->isRef() && after.node->outputs.empty();
    if (!before.value || (isWriteWithoutValue && refUse == RefUse::ValueOrHandle)) {
      waitsInOriginal.push_back(proof.original.finished[*before.node]);
      waitsInFixed.push_back(proof.fixed.finished[*after.node]);
      return std::nullopt;
    }

    // The refs of queues and tables are handles to begin with.
    bool givesHandle = before.value->isRef() && after.value && after.value->isResource() &&
                       (refUse == RefUse::ValueOrHandle || !isVariable(*before.value));
    Symbol one = givesHandle ? proof.original.symbols[*before.value]
                             : fetchedSymbol(*before.value, proof.original);
    if (!after.value && !after.node->outputs.empty())
      after.value = after.node->outputs.data();
    Symbol other = after.value ? fetchedSymbol(*after.value, proof.fixed) : Symbol();
    if (one.term != other.term)
      return gap(subject, "it has another value", describe(one, *before.value, proof.original),
                 after.value ? describe(other, *after.value, proof.fixed) : "no value");
    waitsInOriginal.push_back(one.waits);
    waitsInFixed.push_back(other.waits);
    if (!givesHandle)
      step.fetched.push_back({before.value, after.value});
    return std::nullopt;
  }

  bool isVariable(const Value &ref) const {
    Term handle = proof.original.symbols[ref].term;
    if (proof.terms.kindOf(handle) != TermKind::Output)
      return true;
    const Node &maker = *proof.terms.valueOf(handle).node;
    return maker.op->semantics.makes == StateKind::None ||
           maker.op->semantics.makes == StateKind::TemporaryVariable;
  }

  Outcome finish() {
    const StepPair &step = steps.back();
    std::string fault =
        dependencies.compare({proof.terms.unite(waitsInOriginal), step.originalRoots},
                             {proof.terms.unite(waitsInFixed), step.fixedRoots});
    if (fault.empty())
      return std::nullopt;
    return gap(displayName(*step.originalRoots.front()), "the step " + fault,
               describe(*step.originalRoots.front(), proof.original),
               describe(*step.fixedRoots.front(), proof.fixed));
  }

  Correspondence &proof;
  Dependencies &dependencies;
  std::vector<StepPair> &steps;
  llvm::SmallVector<Term> waitsInOriginal;
  llvm::SmallVector<Term> waitsInFixed;
};

} // namespace

Symbol fetchedSymbol(const Value &value, const Side &side) {
  return value.isRef() ? contentOf(side.symbols[value], *value.node, side.terms)
                       : side.symbols[value];
}

Outcome compareInterfaces(Correspondence &proof, Dependencies &dependencies,
                          std::vector<StepPair> &steps) {
  if (Outcome gap = compareDeclarations(proof))
    return gap;
  InterfaceComparison comparison(proof, dependencies, steps);
  for (auto part : {&InterfaceComparison::compareFetches, &InterfaceComparison::compareSignatures,
                    &InterfaceComparison::compareReferences})
    if (Outcome gap = (comparison.*part)())
      return gap;
  for (const Body &body : proof.original.graph.bodies)
    if (Outcome gap = comparison.compareBody(body))
      return gap;
  return std::nullopt;
}

} // namespace tftidy::prover
