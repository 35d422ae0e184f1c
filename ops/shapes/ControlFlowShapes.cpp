// Conds and loops, as far as the node alone tells. The analyzer looks into bodies and back edges.
#include "ops/shapes/Common.h"

namespace tftidy::ops {
namespace {

void inferSwitch(InferenceContext &c) {
  c.input(1, 0);
  for (int k = 0; k < c.outputCount(); ++k) {
    c.forward(0, k);
    c.setValue(k, c.value(0));
  }
}

void inferMerge(InferenceContext &c) {
  Dims shape = c.input(0);
  for (int k = 1; k < c.inputCount(); ++k)
    shape = relax(shape, c.input(k));
  c.setOutput(0, shape);
  c.setOutput(1, Dims::scalar());
  if (!c.mayExceedImporter())
    return;
  for (auto [which, held] : llvm::enumerate(c.contents(0))) {
    Dims content = c.content(0, which);
    for (int k = 1; k < c.inputCount(); ++k) {
      if (c.contents(k).size() != c.contents(0).size())
        return;
      content = relax(content, c.content(k, which));
    }
    c.addContent(0, content, held.dtype);
  }
}

void inferEnter(InferenceContext &c) {
  c.forwardContents(0, 0);
  // The importer does not follow a loop variable, as it may change its shape.
  if (c.flag("is_constant") || c.mayExceedImporter())
    c.setOutput(0, c.input(0));
  if (c.flag("is_constant") && (c.canFold() || c.mayExceedImporter()))
    c.setValue(0, c.value(0), ValueUse::Read);
}

void inferBranches(InferenceContext &c) {
  if (c.has("output_shapes") && c.length("output_shapes") != 0)
    setListedShapes(c, "output_shapes");
}

void inferWhile(InferenceContext &c) {
  if (c.has("output_shapes") && c.length("output_shapes") != 0)
    return setListedShapes(c, "output_shapes");
  // The importer takes it on trust that the body keeps the shapes.
  for (int k = 0; k < c.inputCount() && !c.mayExceedImporter(); ++k)
    c.setOutput(k, c.input(k));
}

void inferReplicated(InferenceContext &c) {
  match(c, "S -> S");
  for (int k = 0; k < c.outputCount(); ++k)
    c.forwardContents(0, k);
}

} // namespace

void defineControlFlowShapes(SchemaTable &table) {
  table.infer({RefSwitch, Switch, internal::SwitchN}, inferSwitch);
  table.infer({Merge, RefMerge}, inferMerge);
  table.infer({Enter}, inferEnter);
  table.infer({Exit, NextIteration, RefEnter, RefExit, RefNextIteration}, inferUnchanged);
  table.infer({LoopCond}, "[] -> []");
  table.infer({ToBool, DeviceIndex, TPUCompilationResult}, "-> []");
  table.infer({Case, If, StatelessCase, StatelessIf}, inferBranches);
  table.infer({StatelessWhile, While}, inferWhile);
  table.infer({TPUReplicatedInput, TPUReplicatedOutput}, inferReplicated);
  table.infer({XlaCallModule}, [](InferenceContext &c) { setListedShapes(c, "Sout"); });
  table.infer({InfeedDequeueTuple, OutfeedDequeueTuple},
              [](InferenceContext &c) { setListedShapes(c, "shapes"); });
  table.infer({SymbolicGradient}, [](InferenceContext &c) {
    for (int k = 0; k < c.outputCount(); ++k)
      c.setOutput(k, c.contents(k).empty() ? c.input(k) : c.content(k));
  });
  table.infer({internal::TPUCompileMlir}, "-> [] [3]");
  // Only their bodies tell anything about these, if anything does.
  table.infer({Abort, Assert, BatchFunction, ConfigureDistributedTPU, ControlTrigger, EagerPyFunc,
               For, MlirPassthroughOp, NoOp, PartitionedCall, PyFunc, PyFuncStateless, RemoteCall,
               StatefulPartitionedCall, TPUExecute, TPUExecuteAndUpdateVariables,
               TPUReplicateMetadata, internal::Retval},
              "->");
}

} // namespace tftidy::ops
