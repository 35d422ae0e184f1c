#include "analyzer/placement/CompiledBodies.h"

#include "analyzer/structure/CallGraph.h"

namespace tftidy {

constexpr llvm::StringLiteral mustCompileKey = "_XlaMustCompile";

CompiledBodies::CompiledBodies(Analyses &analyses) : roots(analyses.graph) {
  const CallGraph &calls = analyses.get<CallGraph>();
  for (const Body *body : llvm::reverse(calls.calleesFirst())) {
    if (auto asks = body->source->getAttrOfType<mlir::BoolAttr>(mustCompileKey);
        asks && asks.getValue() && body->kind == BodyKind::Function)
      roots[*body] = body;
    for (const Node *call : calls.callsIn(*body))
      for (const Invocation &invocation : call->call->invocations)
        if (invocation.body && call->call->kind != CallKind::Opaque && !roots[*invocation.body])
          roots[*invocation.body] =
              call->boolAttribute(mustCompileKey) == true ? invocation.body : roots[*body];
  }
}

} // namespace tftidy
