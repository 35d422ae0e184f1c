#include "backend/lowering/ToLinalg.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace tftidy::backend {
namespace {

using Addressing = KernelSpec::Addressing;
using Stride = KernelSpec::Stride;
using mlir::OpFoldResult;
namespace arith = mlir::arith;
namespace linalg = mlir::linalg;
namespace memref = mlir::memref;

class KernelBuilder {
public:
  KernelBuilder(const KernelSpec &spec, mlir::func::FuncOp function)
      : spec(spec), entry(*function.addEntryBlock()), builder(mlir::OpBuilder::atBlockEnd(&entry)),
        place(function.getLoc()), isCovered(spec.rank()) {}

  void build() {
    for (int loop = 0; loop < spec.rank(); ++loop)
      sizes.push_back(addParameter(builder.getIndexType()));
    for (const KernelSpec::Operand &operand : spec.operands)
      addOperand(operand);
    linalg::GenericOp generic = addGeneric();
    mlir::func::ReturnOp::create(builder, place);
    addBody(generic);
  }

private:
  struct Operand {
    KernelSpec::Operand spec;
    mlir::Value base;
    mlir::Value offset;
    llvm::SmallVector<OpFoldResult> strides;
    mlir::Value indexStride;
    /// What the generic or the body accesses; for an immediate, its value.
    mlir::Value view;
    mlir::AffineMap map;
    /// In the body: the block argument if it is strided, and else its address.
    mlir::Value point;

    bool isStrided() const { return spec.addressing == Addressing::Strided; }
  };

  mlir::Value addParameter(mlir::Type type) { return entry.addArgument(type, place); }

  mlir::Value viewOf(mlir::Value base, llvm::ArrayRef<OpFoldResult> shape,
                     llvm::ArrayRef<OpFoldResult> strides) {
    return memref::ReinterpretCastOp::create(builder, place, base, builder.getIndexAttr(0), shape,
                                             strides);
  }

  void addOperand(const KernelSpec::Operand &described) {
    Operand &operand = operands.emplace_back(Operand{.spec = described});
    mlir::Type element = Scalar::storedType(builder, described.dtype);
    if (described.addressing == Addressing::Immediate) {
      mlir::Type bits = builder.getIntegerType(element.getIntOrFloatBitWidth());
      operand.view = addParameter(builder.getI64Type());
      if (bits != operand.view.getType())
        operand.view = arith::TruncIOp::create(builder, place, bits, operand.view);
      operand.view = builder.createOrFold<arith::BitcastOp>(place, element, operand.view);
      return;
    }
    if (described.addressing != Addressing::Position)
      operand.base = addParameter(mlir::MemRefType::get({}, element));
    if (!operand.isStrided())
      operand.offset = addParameter(builder.getIndexType());
    for (Stride stride : described.strides)
      operand.strides.push_back(stride == Stride::Any
                                    ? OpFoldResult(addParameter(builder.getIndexType()))
                                    : builder.getIndexAttr(stride == Stride::One));
    if (described.addressing == Addressing::Indexed)
      operand.indexStride = addParameter(builder.getIndexType());

    if (operand.isStrided())
      addStridedView(operand);
    else if (operand.base)
      operand.view = viewOf(operand.base, {builder.getIndexAttr(std::int64_t{1} << 56)},
                            {builder.getIndexAttr(1)});
  }

  /// A loop along which it does not move is left out of its indexing map.
  void addStridedView(Operand &operand) {
    llvm::SmallVector<OpFoldResult> shape;
    llvm::SmallVector<OpFoldResult> strides;
    llvm::SmallVector<unsigned> loops;
    for (int loop = 0; loop < spec.rank(); ++loop) {
      if (operand.spec.strides[loop] == Stride::Zero)
        continue;
      shape.push_back(sizes[loop]);
      strides.push_back(operand.strides[loop]);
      loops.push_back(loop);
      isCovered[loop] = true;
    }
    operand.view = loops.empty() ? operand.base : viewOf(operand.base, shape, strides);
    operand.map =
        mlir::AffineMap::getMultiDimMapWithTargets(spec.rank(), loops, builder.getContext());
  }

  llvm::MutableArrayRef<Operand> outputs() {
    return llvm::MutableArrayRef(operands).drop_front(spec.inputCount + (spec.hasIndices ? 1 : 0));
  }

  linalg::GenericOp addGeneric() {
    llvm::SmallVector<mlir::Value> ins;
    llvm::SmallVector<mlir::Value> outs;
    llvm::SmallVector<mlir::AffineMap> maps;
    // A generic takes its bounds from its operands, so a loop that none moves along needs one more.
    if (llvm::is_contained(isCovered, false)) {
      ins.push_back(viewOf(outputs().front().base, sizes,
                           llvm::SmallVector<OpFoldResult>(spec.rank(), builder.getIndexAttr(0))));
      maps.push_back(builder.getMultiDimIdentityMap(spec.rank()));
    }
    for (Operand &operand : llvm::make_filter_range(operands, std::mem_fn(&Operand::isStrided))) {
      (&operand < outputs().begin() ? ins : outs).push_back(operand.view);
      maps.push_back(operand.map);
    }
    using mlir::utils::IteratorType;
    auto iterators = llvm::map_to_vector(spec.isSequential, [](bool isSequential) {
      return isSequential ? IteratorType::reduction : IteratorType::parallel;
    });
    return linalg::GenericOp::create(builder, place, ins, outs, maps, iterators);
  }

  mlir::Value addressOf(const Operand &operand) {
    mlir::Value address = operand.offset;
    auto add = [&](mlir::Value index, mlir::Value stride) {
      mlir::Value distance = stride ? arith::MulIOp::create(builder, place, index, stride) : index;
      address = arith::AddIOp::create(builder, place, address, distance);
    };
    for (auto [loop, stride] : llvm::enumerate(operand.strides))
      if (operand.spec.strides[loop] != Stride::Zero)
        add(linalg::IndexOp::create(builder, place, loop), stride.dyn_cast<mlir::Value>());
    if (operand.indexStride)
      add(arith::IndexCastOp::create(builder, place, builder.getIndexType(),
                                     operands[spec.inputCount].point),
          operand.indexStride);
    return address;
  }

  Scalar load(const Operand &operand) {
    mlir::Value stored = operand.point;
    if (operand.spec.addressing == Addressing::Immediate)
      stored = operand.view;
    else if (operand.spec.addressing == Addressing::Position)
      stored = arith::IndexCastOp::create(builder, place, builder.getI64Type(), operand.point);
    else if (!operand.isStrided())
      stored = memref::LoadOp::create(builder, place, operand.view, operand.point);
    return Scalar::fromStored(builder, stored, operand.spec.dtype);
  }

  void addBody(linalg::GenericOp generic) {
    mlir::Block *body = builder.createBlock(&generic.getRegion());
    auto addElementOf = [&](mlir::Value view) {
      return body->addArgument(mlir::getElementTypeOrSelf(view), place);
    };
    if (llvm::is_contained(isCovered, false))
      addElementOf(generic.getInputs().front());
    for (Operand &operand : operands)
      if (operand.isStrided())
        operand.point = addElementOf(operand.view);
    for (Operand &operand : operands)
      if (operand.offset)
        operand.point = addressOf(operand);

    llvm::SmallVector<Scalar> arguments;
    for (auto [index, operand] : llvm::enumerate(operands)) {
      if (operand.spec.isImaginary)
        arguments.back() = Scalar::complex(arguments.back(), load(operand));
      else if (arguments.size() == spec.formula.arity)
        break;
      else if (!spec.hasIndices || index != spec.inputCount)
        arguments.push_back(load(operand));
    }
    Formula::Results results = spec.formula.evaluate(arguments);
    // A complex result is stored in a real output as its real part.
    for (auto [index, output] : llvm::enumerate(outputs()))
      if (output.spec.isImaginary)
        results.insert(results.begin() + index, results[index - 1].imaginary());

    llvm::SmallVector<mlir::Value> yielded;
    for (auto [output, result] : llvm::zip_equal(outputs(), results)) {
      if (spec.reducer != Reducer::None)
        result = combine(spec.reducer, load(output), result.to(computeTypeOf(output.spec.dtype)));
      mlir::Value stored = result.toStored(builder, output.spec.dtype);
      if (output.isStrided())
        yielded.push_back(stored);
      else
        memref::StoreOp::create(builder, place, stored, output.view, output.point);
    }
    linalg::YieldOp::create(builder, place, yielded);
  }

  const KernelSpec &spec;
  mlir::Block &entry;
  mlir::OpBuilder builder;
  mlir::Location place;
  llvm::SmallVector<OpFoldResult> sizes;
  llvm::SmallVector<bool> isCovered;
  llvm::SmallVector<Operand, 4> operands;
};

} // namespace

mlir::OwningOpRef<mlir::ModuleOp> lowerToLinalg(mlir::MLIRContext &context, const KernelSpec &spec,
                                                llvm::StringRef name) {
  context.loadDialect<mlir::affine::AffineDialect, arith::ArithDialect, mlir::func::FuncDialect,
                      linalg::LinalgDialect, mlir::math::MathDialect, memref::MemRefDialect,
                      mlir::scf::SCFDialect>();
  mlir::OpBuilder builder(&context);
  mlir::OwningOpRef<mlir::ModuleOp> module = mlir::ModuleOp::create(builder.getUnknownLoc());
  builder.setInsertionPointToEnd(module->getBody());
  auto function =
      mlir::func::FuncOp::create(builder, module->getLoc(), name, builder.getFunctionType({}, {}));
  KernelBuilder(spec, function).build();
  function.setType(builder.getFunctionType(function.front().getArgumentTypes(), {}));
  return module;
}

void lowerToLoops(mlir::ModuleOp module) {
  mlir::IRRewriter rewriter(module.getContext());
  module.walk([&](linalg::LinalgOp op) {
    rewriter.setInsertionPoint(op);
    if (mlir::failed(linalg::linalgOpToLoops(rewriter, op)))
      failMachine("a kernel could not be lowered to loops");
    rewriter.eraseOp(op);
  });
}

} // namespace tftidy::backend
