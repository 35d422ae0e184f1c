#include "dialects/ops/Counterparts.h"

#include "dialects/ops/Registry.h"

#include "llvm/ADT/StringSwitch.h"

namespace tftidy {

std::string resourceCounterpartOf(llvm::StringRef name) {
  llvm::StringRef irregular =
      llvm::StringSwitch<llvm::StringRef>(name)
          .Cases({"Variable", "VariableV2", "TemporaryVariable"}, "VarHandleOp")
          .Case("DestroyTemporaryVariable", "ReadVariableOp")
          .Case("Assign", "AssignVariableOp")
          .Case("AssignAdd", "AssignAddVariableOp")
          .Case("AssignSub", "AssignSubVariableOp")
          .Case("IsVariableInitialized", "VarIsInitializedOp")
          .Cases({"DebugGradientRefIdentity", "FakeQueue"}, "Identity")
          .Case("RefSelect", "Merge")
          .Default("");
  if (!irregular.empty())
    return irregular.str();
  // Its successor needs a key that is never used, which only the model's owner knows.
  if (name == "MutableDenseHashTable")
    return "";

  std::string candidates[] = {name.starts_with("Ref") ? name.drop_front(3).str() : "",
                              "Resource" + name.str(),
                              name.str() + (name.starts_with("TensorArray") ? "V3" : "V2")};
  for (const std::string &candidate : candidates)
    if (registry::contains(candidate))
      return candidate;
  return "";
}

} // namespace tftidy
