#include "prover/buffers/BufferFlow.h"

#include "analyzer/state/BufferForwarding.h"
#include "prover/terms/Anchors.h"

namespace tftidy::prover {
namespace {

/// A call that is nested deeper is taken to do anything with its operands.
constexpr unsigned deepestCall = 64;

bool isTraceable(const Node &node) {
  return node.call && node.call->kind != CallKind::Opaque &&
         llvm::all_of(node.call->invocations, [](const Invocation &invocation) {
           return invocation.body && invocation.body->result;
         });
}

BufferUse declaredUse(const Node &node, unsigned index) {
  const ArgDef *argument = node.inputs[index].wanted.argument;
  return argument ? argument->bufferUse : BufferUse::Unknown;
}

void addEffects(BufferFlow::Transfer &to, const BufferFlow::Transfer &from) {
  to.isKept |= from.isKept;
  to.isOverwritten |= from.isOverwritten;
  to.isUsedDifferently |= from.isUsedDifferently;
}

void addOutputs(const Node &node, const Side &side, BufferFlow::Transfer &transfer) {
  for (const Value &output : node.outputs)
    if (!output.isHandle())
      transfer.holders.push_back(&output);
  if (!node.op->hasSignature() || node.outputs.empty())
    for (Vertex id : side.analyses.get<Topology>().edges().successors(node.id))
      if (const Node &output = *side.graph.nodes[id]; output.kind == NodeKind::Output)
        transfer.holders.push_back(output.outputs.data());
}

} // namespace

llvm::ArrayRef<Use> BufferFlow::usesOf(const Value &source) {
  if (auto known = uses.find(&source); known != uses.end())
    return known->second;
  const Side &side = proof.original;
  llvm::SmallVector<Use> found;
  llvm::SmallSetVector<const Value *, 4> copies;
  copies.insert(&source);
  for (std::size_t next = 0; next < copies.size(); ++next) {
    for (Use use : copies[next]->uses) {
      if (side.counterparts[*use.node])
        found.push_back(use);
      llvm::ArrayRef<Value> outputs = use.node->outputs;
      if (use.node->role() == Role::Identity && use.index < outputs.size())
        outputs = outputs.slice(use.index, 1);
      else if (side.isAnchor(*use.node))
        continue;
      for (const Value &output : outputs)
        if (side.symbols[output].source == &source)
          copies.insert(&output);
    }
  }
  return uses[&source] = llvm::ArrayRef(found).copy(storage);
}

BufferFlow::Transfer BufferFlow::transferAt(Use use) {
  const Node &node = *use.node;
  Transfer transfer;
  if (node.kind == NodeKind::Return)
    return {.looksAtNumbers = false};
  if (isTraceable(node) && use.index >= node.call->firstPassedInput) {
    addCall(use, transfer);
    return transfer;
  }
  if (isTraceable(node) || node.role() == Role::Identity)
    return transfer; // The output of such an Identity has the symbol of its input.

  auto &forwarding = proof.original.analyses.get<BufferForwarding>();
  BufferUse kind = forwarding.useOf(node, use.index);
  transfer.looksAtNumbers = node.role() != Role::ShapeOnly && !forwarding.passesOn(node, use.index);
  if (const Node &other = *proof.original.counterparts[node]; kind == BufferUse::Reads)
    return {.looksAtNumbers = transfer.looksAtNumbers,
            .isUsedDifferently = other.op->name == node.op->semantics.resourceForm &&
                                 declaredUse(other, use.index) != BufferUse::Reads};

  if (node.role() == Role::Merge && !node.outputs.empty())
    transfer.holders = {node.outputs.data()};
  else
    addOutputs(node, proof.original, transfer);
  transfer.isOverwritten = kind == BufferUse::Writes;
  if (kind == BufferUse::Retains || (kind == BufferUse::Unknown && hasEffects(node)))
    transfer.isKept = !addContainerReads(node, transfer);
  return transfer;
}

/// A stack or a tensor array ends with its step. False unless `write` goes into one, all of whose
/// users are known.
bool BufferFlow::addContainerReads(const Node &write, Transfer &transfer) {
  StateKind kind = write.op->semantics.takes;
  if (kind != StateKind::Stack && kind != StateKind::TensorArray)
    return false;
  // A gradient array is counted as part of the array that it is made from.
  const Value *handle = nullptr;
  for (const Node *user = &write; user->op->semantics.takes == kind; user = handle->node) {
    handle = user->inputs.empty() ? nullptr : proof.original.operand(*user, 0).source;
    if (!handle || handle->node->op->semantics.makes != kind ||
        (kind == StateKind::TensorArray && !handle->isResource()))
      return false;
  }

  llvm::SmallVector<const Value *, 2> handles = {handle};
  while (!handles.empty()) {
    for (Use use : usesOf(*handles.pop_back_val())) {
      const OpSchema &schema = use.node->op->semantics;
      if (schema.takes != kind || use.index != 0 || !proof.budget.spend())
        return false;
      if (schema.makes == kind && !use.node->outputs.empty())
        handles.push_back(use.node->outputs.data());
      else if (schema.effects[0] == Effect::Read || schema.effects[0] == Effect::Take)
        addOutputs(*use.node, proof.original, transfer);
    }
  }
  transfer.isThroughContainer = true;
  return true;
}

void BufferFlow::addCall(Use use, Transfer &transfer) {
  const Node &node = *use.node;
  const Call &call = *node.call;
  llvm::SmallSetVector<unsigned, 4> inputs;
  llvm::SmallSetVector<const Value *, 4> holders;
  inputs.insert(use.index);
  for (std::size_t next = 0; next < inputs.size(); ++next) {
    unsigned input = inputs[next];
    // A loop that makes no trip gives what it was given.
    if (call.kind == CallKind::Loop && input - call.firstPassedInput < node.outputs.size())
      holders.insert(&node.outputs[input - call.firstPassedInput]);
    for (const Invocation &invocation : call.invocations) {
      proof.budget.spend(invocation.argumentInputs.size() / 16);
      for (auto [argument, given] :
           llvm::zip(invocation.body->arguments, invocation.argumentInputs)) {
        if (std::cmp_not_equal(given, input))
          continue;
        Summary summary = summaryOf(*argument);
        addEffects(transfer, summary.effects);
        for (unsigned result : summary.results) {
          int output = invocation.resultOutputs[result];
          if (output == Invocation::none)
            continue;
          holders.insert(&node.outputs[output]);
          if (call.kind == CallKind::Loop)
            inputs.insert(call.firstPassedInput + output);
        }
      }
    }
  }
  transfer.holders = holders.takeVector();
}

BufferFlow::Summary BufferFlow::summaryOf(const Node &argument) {
  if (auto known = summaries.find(&argument); known != summaries.end())
    return known->second;
  // A recursive call finds this.
  Summary anything{llvm::to_vector<2>(llvm::seq<unsigned>(argument.body->result->inputs.size())),
                   {.isKept = true, .isOverwritten = true, .isUsedDifferently = true}};
  if (callDepth == deepestCall || !proof.budget.spend(anything.results.size() / 16))
    return anything;
  summaries[&argument] = std::move(anything);

  ++callDepth;
  Summary summary;
  llvm::SmallSetVector<const Value *, 8> holders;
  holders.insert(argument.outputs.data());
  for (std::size_t next = 0; next < holders.size() && proof.budget.spend(); ++next) {
    for (Use use : usesOf(*holders[next])) {
      const Node &other = *proof.original.counterparts[*use.node];
      if (use.node->kind == NodeKind::Return)
        summary.results.push_back(use.index);
      Transfer transfer = transferAt(use);
      transfer.isUsedDifferently |= operandInFixed(other, use.index, proof).copiedAt != nullptr;
      addEffects(summary.effects, transfer);
      holders.insert_range(transfer.holders);
    }
  }
  --callDepth;
  return summaries[&argument] = summary;
}

bool BufferFlow::mayComeFromState(const Value &value) {
  auto &forwarding = proof.original.analyses.get<BufferForwarding>();
  llvm::SmallSetVector<const Node *, 8> nodes;
  nodes.insert(value.node);
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    const Node &node = *nodes[next];
    bool makesNewTensors =
        node.has(Trait::Random | Trait::Restores) || node.op->semantics.makes != StateKind::None;
    if (!proof.budget.spend() || !node.isOp() || (hasEffects(node) && !makesNewTensors))
      return true;
    for (auto [index, input] : llvm::enumerate(node.inputs))
      if (!makesNewTensors && !input.value->isRef() &&
          forwarding.useOf(node, index) != BufferUse::Reads)
        nodes.insert(input.value->node);
  }
  return false;
}

} // namespace tftidy::prover
