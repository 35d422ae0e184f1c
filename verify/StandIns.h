// An op that cannot be run, and is the same in both graphs, is given generated outputs.
#pragma once

#include "backend/scenario/Scenario.h"
#include "verify/Changes.h"

namespace tftidy::backend {

/// For a node that stands for one output of an op with no signature, that op; else the node.
const Node &makerOf(const Node &node);

/// True if the op's outputs can be fed, which keeps all before it from running: there is no change
/// there, and it is in no loop or branch.
bool canCutAt(const Node &maker, const Graph &graph, const Changes &changes);
/// True if the op can be replaced where it is, so that its inputs are computed and compared.
/// Only a dequeue that blocks may be replaced if it was migrated.
bool canStandIn(const Node &maker, const Changes &changes, bool isDequeue);

/// A stand-in for the node, whose outputs are opaque handles or not yet set.
ScenarioStep::StandIn standInFor(const Node &node);
/// True for an output of a stand-in that is numbers or strings, and so is to be generated.
bool isGenerated(const Value &output);

} // namespace tftidy::backend
