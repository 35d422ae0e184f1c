#pragma once

#include "dialects/tfpb/Tfpb.h"
#include "formats/proto/collections.pb.h"

#include "llvm/ADT/StringMap.h"

#include <deque>
#include <string>

namespace tftidy {

/// Brings the `cond_context` and `while_context` collections into line with a graph's edits.
///
/// From those, Python learns which cond or loop each node is in, and by which Switch or Enter an
/// outer tensor gets there (`ControlFlowContext` in python/ops/control_flow_ops.py). It cannot take
/// a gradient through a node that they leave out.
class ControlFlowContexts {
public:
  /// `metaGraph` is the encoded message that `module` was read from.
  ControlFlowContexts(mlir::ModuleOp module, llvm::StringRef metaGraph);

  /// What becomes of an entry of one of the two collections; null if it stays as it is.
  const std::string *rewrite(llvm::StringRef entry) const;

private:
  using ExternalValue = tensorflow::ValuesDef::ExternalValuesEntry;

  struct Context {
    tensorflow::ValuesDef *values;
    Context *outer;
    bool *hasChanged; ///< Of the entry that it is in.
    /// The outer tensors that it takes, and where `values` lists each.
    llvm::StringMap<std::string *> outside = {};
    /// By the name of the Switch or Enter through which such a tensor comes.
    llvm::StringMap<ExternalValue *> entrances = {};
  };

  template <typename Message>
  struct Entry {
    std::string encoded;
    Message message;
    bool hasChanged = false;
  };

  template <typename Message>
  void addEntry(std::deque<Entry<Message>> &entries, const std::string &encoded);
  template <typename Message>
  void add(Message &message, Context *outer, bool &hasChanged);
  bool followRenaming(std::string &tensor) const;
  Context *contextOf(tfpb::NodeOp node);
  /// That of a Switch or Enter, or of the one that a new one was made for. A loop variable has
  /// none.
  ExternalValue *entryOf(tfpb::NodeOp entrance);
  void listOutputs(tfpb::NodeOp node, Context &context);
  void listInput(tfpb::NodeOp entrance, Context &context);

  std::deque<Entry<tensorflow::CondContextDef>> conds;
  std::deque<Entry<tensorflow::WhileContextDef>> loops;
  std::deque<Context> contexts;
  /// The tensors that the collections name and whose nodes were renamed.
  llvm::StringMap<std::string> renamed;
  llvm::StringMap<Context *> listedIn;
  llvm::DenseMap<mlir::Operation *, Context *> derived;
  llvm::StringMap<std::string> rewritten;
};

} // namespace tftidy
