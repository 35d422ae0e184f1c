#pragma once

#include "prover/Correspondence.h"

namespace tftidy::prover {

/// Where the buffer of a tensor may go in the original, by what the op schemas say of each kernel.
class BufferFlow {
public:
  /// What an anchor does with the buffer of one operand.
  struct Transfer {
    bool looksAtNumbers = true;
    /// The tensors that may then be the buffer, be a part of it or hold it.
    llvm::SmallVector<const Value *, 1> holders;
    /// True if those come out of a stack or a tensor array, and so perhaps in another iteration.
    bool isThroughContainer = false;
    bool isKept = false; ///< It may outlive the step.
    bool isOverwritten = false;
    /// True if the fix copies or keeps it where the original does not.
    bool isUsedDifferently = false;
  };

  explicit BufferFlow(Correspondence &proof) : proof(proof) {}

  /// The operands of paired anchors that `source`, an output of an anchor, is passed on to.
  llvm::ArrayRef<Use> usesOf(const Value &source);
  Transfer transferAt(Use use);

  /// True if the tensor may be a buffer that some state has kept.
  bool mayComeFromState(const Value &value);

private:
  /// What a body does with the buffer of an argument.
  struct Summary {
    llvm::SmallVector<unsigned, 2> results;
    Transfer effects;
  };

  void addCall(Use use, Transfer &transfer);
  Summary summaryOf(const Node &argument);
  bool addContainerReads(const Node &write, Transfer &transfer);

  Correspondence &proof;
  llvm::BumpPtrAllocator storage;
  llvm::DenseMap<const Value *, llvm::ArrayRef<Use>> uses;
  llvm::DenseMap<const Node *, Summary> summaries;
  unsigned callDepth = 0;
};

} // namespace tftidy::prover
