#include "backend/gpu/emulator/Threads.h"

#include "backend/cpu/Jit.h"
#include "backend/tensor/Failure.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace tftidy::backend {
namespace {

using llvm::Instruction;

class Rewriter {
public:
  Rewriter(llvm::Function &kernel, EmulatedThread &thread)
      : kernel(kernel), module(*kernel.getParent()), thread(thread), builder(kernel.getContext()) {}

  void placeShared(llvm::function_ref<std::uint64_t(std::size_t)> addShared) {
    for (llvm::GlobalVariable &array : llvm::make_early_inc_range(module.globals())) {
      std::uint64_t address =
          addShared(module.getDataLayout().getTypeAllocSize(array.getValueType()));
      array.replaceAllUsesWith(
          llvm::ConstantExpr::getIntToPtr(builder.getInt64(address), array.getType()));
      array.eraseFromParent();
    }
  }

  void rewriteInstructions() {
    for (Instruction *instruction :
         llvm::to_vector(llvm::make_pointer_range(llvm::instructions(kernel)))) {
      builder.SetInsertPoint(instruction);
      if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction))
        rewriteAccess(*instruction);
      else if (auto *call = llvm::dyn_cast<llvm::CallInst>(instruction))
        rewriteCall(*call);
    }
  }

  /// Each barrier becomes a return, and a new first block jumps to where the thread left off.
  std::size_t yieldAtBarriers() {
    if (barriers.empty())
      return 0;
    for (Instruction *barrier : barriers)
      barrier->getParent()->splitBasicBlock(barrier->getNextNode());
    optimize(module, nullptr, "function(reg2mem)");

    llvm::BasicBlock &start = kernel.getEntryBlock();
    builder.SetInsertPoint(llvm::BasicBlock::Create(kernel.getContext(), "", &kernel, &start));
    llvm::Value *registers = builder.CreateLoad(builder.getPtrTy(), pointerTo(&thread.registers));
    std::size_t count = 0;
    for (Instruction &slot : llvm::make_early_inc_range(start)) {
      if (!llvm::isa<llvm::AllocaInst>(slot))
        continue;
      slot.replaceAllUsesWith(builder.CreateConstGEP1_64(builder.getInt64Ty(), registers, count++));
      slot.eraseFromParent();
    }
    llvm::Value *waitsAt = builder.CreateLoad(builder.getInt32Ty(), pointerTo(&thread.barrier));
    builder.CreateStore(builder.getInt32(0), pointerTo(&thread.barrier));
    llvm::SwitchInst *resume = builder.CreateSwitch(waitsAt, &start);

    for (auto [index, barrier] : llvm::enumerate(barriers)) {
      llvm::BasicBlock *block = barrier->getParent();
      resume->addCase(builder.getInt32(index + 1), block->getSingleSuccessor());
      block->getTerminator()->eraseFromParent();
      barrier->eraseFromParent();
      builder.SetInsertPoint(block);
      builder.CreateStore(builder.getInt32(index + 1), pointerTo(&thread.barrier));
      builder.CreateRetVoid();
    }
    return count;
  }

private:
  template <typename T>
  llvm::Constant *pointerTo(T *object) {
    return llvm::ConstantExpr::getIntToPtr(
        builder.getInt64(reinterpret_cast<std::uintptr_t>(object)), builder.getPtrTy());
  }

  void rewriteAccess(Instruction &access) {
    bool isStore = llvm::isa<llvm::StoreInst>(access);
    llvm::Use &pointer = access.getOperandUse(isStore ? 1 : 0);
    std::uint64_t bytes = module.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&access));
    llvm::Value *arguments[] = {pointerTo(thread.owner),
                                builder.CreatePtrToInt(pointer, builder.getInt64Ty()),
                                builder.getInt32(bytes), builder.getInt32(isStore)};
    auto types = llvm::map_to_vector(arguments, std::mem_fn(&llvm::Value::getType));
    pointer = builder.CreateCall(llvm::FunctionType::get(builder.getPtrTy(), types, false),
                                 pointerTo(thread.access), arguments);
  }

  void rewriteCall(llvm::CallInst &call) {
    llvm::StringRef name = call.getCalledFunction()->getName();
    if (!name.consume_front("llvm.nvvm."))
      return;
    if (name == "barrier.cta.sync.aligned.all")
      return barriers.push_back(&call);
    std::uint32_t *field = llvm::StringSwitch<std::uint32_t *>(name)
                               .Case("read.ptx.sreg.tid.x", &thread.number)
                               .Case("read.ptx.sreg.ctaid.x", &thread.blockX)
                               .Case("read.ptx.sreg.ctaid.y", &thread.blockY)
                               .Case("read.ptx.sreg.nctaid.y", &thread.gridY)
                               .Default(nullptr);
    if (!field)
      failMachine("the GPU emulation has no {0}", name);
    call.replaceAllUsesWith(builder.CreateLoad(builder.getInt32Ty(), pointerTo(field)));
    call.eraseFromParent();
  }

  llvm::Function &kernel;
  llvm::Module &module;
  EmulatedThread &thread;
  llvm::IRBuilder<> builder;
  llvm::SmallVector<Instruction *> barriers;
};

} // namespace

std::size_t makeResumable(llvm::Function &kernel, EmulatedThread &thread,
                          llvm::function_ref<std::uint64_t(std::size_t)> addShared) {
  kernel.setCallingConv(llvm::CallingConv::C);
  Rewriter rewriter(kernel, thread);
  rewriter.placeShared(addShared);
  rewriter.rewriteInstructions();
  return rewriter.yieldAtBarriers();
}

} // namespace tftidy::backend
