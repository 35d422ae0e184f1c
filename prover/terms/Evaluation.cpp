#include "prover/terms/Evaluation.h"

#include "analyzer/DisplayNames.h"
#include "analyzer/structure/Topology.h"
#include "analyzer/view/Prefetched.h"
#include "prover/terms/Anchors.h"
#include "prover/terms/Idioms.h"
#include "prover/terms/VariableTerms.h"

namespace tftidy::prover {
namespace {

/// True for an op that gives back the ref that it has written through.
bool returnsItsRef(const Node &node) {
  return node.role() == Role::Compute && node.outputs.size() == 1 && node.outputs[0].isRef() &&
         isWrite(node.op->semantics.effects[0]) && !node.inputs.empty() &&
         node.inputs[0].wantsRef();
}

/// Gives the nodes of one graph their symbols.
class Evaluator {
public:
  Evaluator(Correspondence &proof, Side &side, OpTable &ops, const VariableTerms &variables,
            Anchors &anchors, Idioms &idioms)
      : proof(proof), terms(proof.terms), side(side), ops(ops), variables(variables),
        anchors(anchors), idioms(idioms), isFixed(&side == &proof.fixed) {}

  /// For the fix, `original` is the body that `body` stands for.
  void run(const Body &body, const Body &original) {
    for (const Node *node : prefetchedWithEdges(side.analyses.get<Topology>().order(body))) {
      if (!evaluateTransparent(*node) && !(isFixed && evaluateAdded(*node, original)))
        evaluateAnchor(*node, isFixed ? anchors.pair(*node, original) : node);
      if (!side.fed.empty())
        applyFeeds(*node);
    }
  }

private:
  void define(const Node &node, Symbol result) {
    result.waits = side.finished[node] = terms.unite({side.waitsOf(node), result.waits});
    for (const Value &output : node.outputs)
      side.symbols[output] = result;
  }

  void passOperandsOn(const Node &node) {
    for (const Value &output : node.outputs) {
      side.symbols[output] = side.operand(node, output.port);
      side.symbols[output].waits = side.finished[node];
    }
  }

  bool evaluateTransparent(const Node &node) {
    bool isUnary = node.inputs.size() == 1 && node.outputs.size() == 1;
    if (Term handle = variables.of(node); handle != Term::None) {
      define(node, {.term = handle});
    } else if (node.kind == NodeKind::Join || (node.is(ops::NoOp) && node.outputs.empty())) {
      define(node, {});
    } else if (node.role() == Role::Constant && node.outputs.size() == 1) {
      Term value = proof.opTerms.of(node, ops, side.graph.traits);
      define(node, {.term = terms.make(TermKind::Constant, value), .source = node.outputs.data()});
    } else if (isIdentity(node) && !checksItsInput(node)) {
      side.finished[node] = side.waitsOf(node);
      passOperandsOn(node);
    } else if (node.role() == Role::Switch && node.inputs.size() == 2) {
      evaluateSwitch(node);
    } else if (node.role() == Role::Enter && isUnary && node.boolAttribute("is_constant") == true) {
      define(node, side.operand(node, 0));
    } else if (node.is(ops::DestroyTemporaryVariable) && isUnary) {
      define(node, contentOf(side.operand(node, 0), node, terms));
    } else {
      return false;
    }
    return true;
  }

  static bool isIdentity(const Node &node) {
    return node.role() == Role::Identity && node.inputs.size() == node.outputs.size();
  }

  static bool checksItsInput(const Node &identity) {
    return identity.is(ops::EnsureShape, ops::CheckNumerics, ops::CheckNumericsV2);
  }

  void evaluateSwitch(const Node &node) {
    define(node, side.operand(node, 0));
    for (const Value &output : node.outputs)
      side.symbols[output].waits = terms.unite({side.finished[node], branchTo(output, side)});
  }

  /// The nodes that are transparent only in the fix, as they stand for nothing in the original.
  bool evaluateAdded(const Node &node, const Body &original) {
    if (node.is(ops::ReadVariableOp) && node.inputs.size() == 1 && node.outputs.size() == 1 &&
        node.inputs[0].value->isResource() && proof.isRefInOriginal(side.operand(node, 0).term)) {
      Symbol content = contentOf(side.operand(node, 0), node, terms);
      content.readAt = &node;
      define(node, content);
      return true;
    }
    if (!node.is(ops::Shape, ops::Reshape, ops::Snapshot, ops::DeepCopy, ops::AssignVariableOp))
      return false;
    if (const Node *namesake = anchors.namesakeOf(node, original))
      if (resourceFormOf(*namesake) == node.op->name)
        return false;

    if (node.is(ops::Shape) && node.outputs.size() == 1 && node.outputs[0].uses.size() == 1) {
      const Node &user = *node.outputs[0].uses[0].node;
      if (!idioms.isShapeForNewRead(node) || anchors.namesakeOf(user, original))
        return false;
      // It stands for nothing unless its user turns out to be the idiom.
      define(node, {.term = unmatched(node, 0)});
    } else if (std::optional<Symbol> view = idioms.asNewRead(node)) {
      define(node, *view);
    } else if (node.is(ops::Snapshot, ops::DeepCopy) && node.inputs.size() == 1) {
      if (const Node *counterpart = node.hasName ? nullptr : anchors.pair(node, original)) {
        evaluateAnchor(node, counterpart);
        return true;
      }
      Symbol copy = side.operand(node, 0);
      copy.copiedAt = copy.copiedAt ? copy.copiedAt : &node;
      define(node, copy);
    } else if (idioms.givesTemporaryItsFirstValue(node)) {
      define(node, {});
    } else {
      return false;
    }
    return true;
  }

  Term unmatched(const Node &node, std::uint32_t port) {
    return terms.make(TermKind::Unmatched, {literal(node.id), literal(port)});
  }

  /// `original` is the node itself or its counterpart; null if it has none.
  void evaluateAnchor(const Node &node, const Node *original) {
    side.anchors[node] = true;
    Term end = original ? terms.finished(*original) : unmatched(node, UINT32_MAX);
    side.finished[node] = end;
    if (isIdentity(node) || returnsItsRef(node))
      return passOperandsOn(node);
    for (const Value &output : node.outputs) {
      bool isShared = original && output.port < original->outputs.size();
      side.symbols[output] = {.term = isShared ? Terms::output(original->outputs[output.port])
                                               : unmatched(node, output.port),
                              .waits = end,
                              .source = &output};
    }
    if (!isFixed)
      idioms.noteView(node);
  }

  /// A step that feeds the tensor runs none of what computes it, and any other step runs all.
  void applyFeeds(const Node &node) {
    for (const Value &output : node.outputs) {
      if (!side.fed.contains(&output))
        continue;
      Symbol &symbol = side.symbols[output];
      Term name = terms.make(TermKind::Tuple, {terms.borrowedText(node.name), literal(output.port),
                                               literal(output.isResource() ? 1 : 0)});
      symbol.term = terms.make(TermKind::Fed, {name, symbol.term});
      if (symbol.waits != Term::None)
        symbol.waits = terms.make(TermKind::Fed, {name, symbol.waits});
    }
  }

  Correspondence &proof;
  Terms &terms;
  Side &side;
  OpTable &ops;
  const VariableTerms &variables;
  Anchors &anchors;
  Idioms &idioms;
  bool isFixed;
};

/// Finds the body of the original that each body of the fix stands for.
class BodyPairing {
public:
  explicit BodyPairing(Correspondence &proof) : proof(proof) {
    for (const Body &body : llvm::reverse(proof.original.graph.bodies))
      unpaired[{body.owner, body.owner ? "" : body.functionName}].push_back(&body);
  }

  /// The owner of a region must have been evaluated.
  const Body *pair(const Body &body) {
    const Node *owner = body.owner ? proof.fixed.counterparts[*body.owner] : nullptr;
    if (body.owner && !owner)
      return nullptr;
    auto &candidates = unpaired[{owner, owner ? "" : body.functionName}];
    if (candidates.empty())
      return nullptr;
    proof.bodies[*candidates.back()] = &body;
    return candidates.pop_back_val();
  }

private:
  Correspondence &proof;
  llvm::DenseMap<std::pair<const Node *, llvm::StringRef>, llvm::SmallVector<const Body *, 1>>
      unpaired;
};

Outcome compareHeaders(const Body &before, const Body *after, Correspondence &proof) {
  if (!after)
    return Gap{before.result, displayName(before), "the fixed model lacks it"};
  auto attributesOf = [&](const Body &body) {
    mlir::Operation *function = body.source;
    return proof.opTerms.ofAttributes(body.isDeclaration || !proof.fixed.graph.traits.namesAreKeys
                                          ? function->getAttrDictionary()
                                          : function->getRawDictionaryAttrs());
  };
  if (before.arguments.size() != after->arguments.size() ||
      before.isDeclaration != after->isDeclaration ||
      (before.kind == BodyKind::Function && attributesOf(before) != attributesOf(*after)))
    return Gap{before.result, displayName(before), "it has other arguments or attributes"};
  return std::nullopt;
}

} // namespace

Outcome evaluate(Correspondence &proof, OpTable &originalOps, OpTable &fixedOps) {
  VariableTerms variables(proof);
  Anchors anchors(proof, originalOps, fixedOps);
  Idioms idioms(proof);
  Evaluator original(proof, proof.original, originalOps, variables, anchors, idioms);
  for (const Body &body : proof.original.graph.bodies)
    original.run(body, body);

  BodyPairing pairing(proof);
  Evaluator fixed(proof, proof.fixed, fixedOps, variables, anchors, idioms);
  for (const Body &body : proof.fixed.graph.bodies)
    if (const Body *counterpart = pairing.pair(body))
      fixed.run(body, *counterpart);

  for (const Body &body : proof.original.graph.bodies) {
    if (Outcome gap = compareHeaders(body, proof.bodies[body], proof))
      return gap;
    if (Outcome gap = anchors.checkAllArePaired(body))
      return gap;
  }
  return std::nullopt;
}

} // namespace tftidy::prover
