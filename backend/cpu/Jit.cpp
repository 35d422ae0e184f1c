#include "backend/cpu/Jit.h"

#include "backend/lowering/ToLlvm.h"
#include "backend/tensor/DType.h"
#include "backend/tensor/Failure.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"

#include <bit>

namespace tftidy::backend {
namespace {

template <typename T>
T orFail(llvm::Expected<T> result) {
  if (!result)
    failMachine("the JIT compiler failed: {0}", llvm::toString(result.takeError()));
  return std::move(*result);
}

void orFail(llvm::Error error) {
  if (error)
    failMachine("the JIT compiler failed: {0}", llvm::toString(std::move(error)));
}

// Without F16C, LLVM calls these. A half travels in the low bits of a float's register.
float widenHalf(float half) {
  return static_cast<float>(decodeNumber(DType::F16, std::bit_cast<std::uint32_t>(half) & 0xffff));
}

float narrowToHalf(float number) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(encodeNumber(DType::F16, number)));
}

/// A kernel is one loop nest, so a fraction of -O2 does as well, in half the time.
constexpr llvm::StringLiteral vectorisingPasses =
    "function(instsimplify,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(loop-rotate,licm),loop(indvars),loop-vectorize,"
    "instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm))";
constexpr llvm::StringLiteral quickPasses = "function(instsimplify,dce)";

/// Adds the function `name`, which calls `kernel` with the words of an array.
void addEntry(llvm::Function &kernel, const std::string &name) {
  llvm::IRBuilder<> builder(kernel.getContext());
  auto *entry = llvm::Function::Create(
      llvm::FunctionType::get(builder.getVoidTy(), builder.getPtrTy(), false),
      llvm::Function::ExternalLinkage, name, kernel.getParent());
  builder.SetInsertPoint(llvm::BasicBlock::Create(kernel.getContext(), "", entry));
  llvm::SmallVector<llvm::Value *> arguments;
  for (llvm::Argument &parameter : kernel.args())
    arguments.push_back(builder.CreateLoad(
        parameter.getType(),
        builder.CreateConstGEP1_64(builder.getInt64Ty(), entry->getArg(0), parameter.getArgNo())));
  builder.CreateCall(&kernel, arguments);
  builder.CreateRetVoid();
  kernel.setLinkage(llvm::Function::InternalLinkage);
}

} // namespace

void optimize(llvm::Module &module, llvm::TargetMachine *target, llvm::StringRef pipeline) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraphs;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(target);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraphs);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraphs, modules);
  llvm::ModulePassManager passes;
  orFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

struct Jit::State {
  std::unique_ptr<llvm::TargetMachine> quick;
  std::unique_ptr<llvm::TargetMachine> vectorised;
  std::unique_ptr<llvm::orc::LLJIT> linker;
  llvm::LLVMContext context;
  unsigned entryCount = 0;

  llvm::TargetMachine &targetFor(Effort effort) const {
    return effort == Effort::Quick ? *quick : *vectorised;
  }

  void prepare(llvm::Module &module, Effort effort) const {
    llvm::TargetMachine &target = targetFor(effort);
    module.setDataLayout(target.createDataLayout());
    module.setTargetTriple(target.getTargetTriple());
    for (llvm::Function &kernel : module.getFunctionDefs()) {
      kernel.setDoesNotThrow();
      for (llvm::Argument &parameter : kernel.args())
        if (parameter.getType()->isPointerTy())
          parameter.addAttr(llvm::Attribute::NoAlias);
    }
    optimize(module, &target, effort == Effort::Quick ? quickPasses : vectorisingPasses);
  }
};

Jit::Jit() : state(std::make_unique<State>()) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  auto host = orFail(llvm::orc::JITTargetMachineBuilder::detectHost());
  host.setCodeModel(llvm::CodeModel::Small).setRelocationModel(llvm::Reloc::PIC_);
  state->quick = orFail(host.setCodeGenOptLevel(llvm::CodeGenOptLevel::None).createTargetMachine());
  state->vectorised =
      orFail(host.setCodeGenOptLevel(llvm::CodeGenOptLevel::Less).createTargetMachine());
  state->linker = orFail(llvm::orc::LLJITBuilder()
                             .setJITTargetMachineBuilder(host)
                             .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
                             .create());

  auto symbol = [](auto *function) {
    return llvm::orc::ExecutorSymbolDef::fromPtr(function, llvm::JITSymbolFlags::Callable);
  };
  llvm::orc::LLJIT &linker = *state->linker;
  orFail(linker.getMainJITDylib().define(llvm::orc::absoluteSymbols(
      {{linker.mangleAndIntern("__extendhfsf2"), symbol(widenHalf)},
       {linker.mangleAndIntern("__truncsfhf2"), symbol(narrowToHalf)}})));
}

Jit::~Jit() = default;

Jit::Entry Jit::compile(mlir::ModuleOp source, llvm::StringRef name, Effort effort) {
  return compile(*lowerToLlvm(source, state->context), name, effort);
}

Jit::Entry Jit::compile(llvm::Module &module, llvm::StringRef name, Effort effort) {
  state->prepare(module, effort);
  std::string entry = "entry." + std::to_string(state->entryCount++);
  addEntry(*module.getFunction(name), entry);
  orFail(state->linker->addObjectFile(
      orFail(llvm::orc::SimpleCompiler(state->targetFor(effort))(module))));
  return orFail(state->linker->lookup(entry)).toPtr<Entry>();
}

std::string Jit::print(mlir::ModuleOp source) {
  std::unique_ptr<llvm::Module> module = lowerToLlvm(source, state->context);
  state->prepare(*module, Effort::Vectorised);
  std::string text;
  llvm::raw_string_ostream(text) << *module;
  return text;
}

} // namespace tftidy::backend
