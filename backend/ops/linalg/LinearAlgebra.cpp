// Ops that decompose or solve each matrix of a batch.

#include "backend/ops/Operands.h"
#include "backend/ops/host/Elements.h"
#include "backend/ops/linalg/Matrix.h"

namespace tftidy::backend {
namespace {

using Element = Matrix::Element;
using Matrices = std::vector<Matrix>;

Shape matrixShapeOf(const Tensor &tensor) {
  require(tensor.rank() >= 2, "{0} holds no matrices", tensor);
  return tensor.shape().from(tensor.rank() - 2);
}

Shape batchOf(const Tensor &tensor) {
  return tensor.shape().before(tensor.rank() - matrixShapeOf(tensor).rank());
}

std::int64_t sizeOfSquares(const Tensor &tensor) {
  Shape shape = matrixShapeOf(tensor);
  require(shape[0] == shape[1], "the matrices of {0} are not square", tensor);
  return shape[0];
}

/// Calls `solve` with a matrix of each of the first `arity` inputs, for each point of the batch.
/// Its results are the first outputs, which have `shapes` after the batch.
void forEachMatrix(OpKernelContext &op, int arity, llvm::ArrayRef<Shape> shapes,
                   llvm::function_ref<Matrices(Matrices &)> solve) {
  Shape batch = broadcastShapes(batchOf(op.input(0)), batchOf(op.input(arity - 1)));
  std::vector<Tensor> inputs;
  for (const Tensor &input : op.inputs(0, arity)) {
    Shape matrix = matrixShapeOf(input);
    inputs.push_back(op.machine
                         .compute(DType::C128, Formula::identity(),
                                  StridedView(input).broadcastTo(batch + matrix))
                         .reshaped(Shape{batch.count()} + matrix));
  }
  std::vector<Tensor> outputs;
  for (const Shape &shape : shapes)
    outputs.push_back(op.allocate(DType::C128, Shape{batch.count()} + shape));

  bool hasResults = llvm::any_of(outputs, [](const Tensor &output) { return output.count() > 0; });
  for (std::int64_t index = 0; hasResults && index < batch.count(); ++index) {
    Matrices given;
    for (const Tensor &input : inputs)
      llvm::copy(input.row(index).bytes(),
                 reinterpret_cast<char *>(
                     given.emplace_back(input.size(1), input.size(2)).elements.data()));
    for (auto [output, result] : llvm::zip(outputs, solve(given))) {
      llvm::MutableArrayRef<char> bytes = output.row(index).mutableBytes();
      assert(bytes.size() == result.elements.size() * sizeof(Element));
      std::copy_n(reinterpret_cast<const char *>(result.elements.data()), bytes.size(),
                  bytes.begin());
    }
  }
  for (auto [index, output, shape] : llvm::enumerate(outputs, shapes))
    op.setOutput(index, op.machine.cast(output, op.outputType(index)).reshaped(batch + shape));
}

Matrix scalar(Element value) {
  Matrix matrix(1, 1);
  matrix(0, 0) = value;
  return matrix;
}

LuDecomposition invertible(const OpKernelContext &op, const Matrix &matrix) {
  LuDecomposition lu(op.flag("adjoint") ? matrix.adjoint() : matrix);
  require(!lu.isSingular(), "the matrix cannot be inverted");
  return lu;
}

/// The shape of input 1's matrices, which must have `rows` rows.
Shape rightSidesOf(const OpKernelContext &op, std::int64_t rows) {
  Shape shape = matrixShapeOf(op.input(1));
  require(shape[0] == rows, "{0} and {1} differ in their rows", op.input(0), op.input(1));
  return shape;
}

void choleskyFactor(OpKernelContext &op) {
  std::int64_t size = sizeOfSquares(op.input(0));
  forEachMatrix(op, 1, Shape{size, size}, [&](Matrices &given) -> Matrices {
    if (std::optional<Matrix> lower = cholesky(given[0]))
      return {*lower};
    Matrix failed(size, size);
    for (std::int64_t row = 0; row < size; ++row)
      std::fill_n(&failed(row, 0), row + 1, std::numeric_limits<double>::quiet_NaN());
    return {failed};
  });
}

Element directionOf(Element z) {
  if (z.imag() == 0 && std::isinf(z.real()))
    return std::copysign(1, z.real());
  return z / std::abs(z);
}

/// With two outputs, it gives the sign and the logarithm of the size.
void determinant(OpKernelContext &op) {
  std::int64_t size = sizeOfSquares(op.input(0));
  forEachMatrix(op, 1, std::vector<Shape>(op.outputCount()), [&](Matrices &given) -> Matrices {
    LuDecomposition lu(given[0]);
    Element sign = lu.isOddPermutation ? -1 : 1;
    Element product = sign;
    double logarithm = 0;
    for (std::int64_t k = 0; k < size; ++k) {
      double magnitude = std::abs(lu.factors(k, k));
      sign *= magnitude == 0 ? 0 : directionOf(lu.factors(k, k));
      logarithm += std::log(magnitude);
      product *= lu.factors(k, k);
    }
    if (op.outputCount() == 1)
      return {scalar(product)};
    return {scalar(sign), scalar(logarithm)};
  });
}

void inverse(OpKernelContext &op) {
  std::int64_t size = sizeOfSquares(op.input(0));
  forEachMatrix(op, 1, Shape{size, size}, [&](Matrices &given) -> Matrices {
    return {invertible(op, given[0]).solve(Matrix::identity(size, size))};
  });
}

void solve(OpKernelContext &op) {
  Shape shape = rightSidesOf(op, sizeOfSquares(op.input(0)));
  requireShape(op.input(1), batchOf(op.input(0)) + shape, "the right sides");
  forEachMatrix(op, 2, shape, [&](Matrices &given) -> Matrices {
    return {invertible(op, given[0]).solve(given[1])};
  });
}

Matrix solveByTriangle(const OpKernelContext &op, const Matrix &triangle, const Matrix &right) {
  bool isAdjoint = op.flag("adjoint");
  return solveTriangular(isAdjoint ? triangle.adjoint() : triangle, op.flag("lower") != isAdjoint,
                         right);
}

void triangularSolve(OpKernelContext &op) {
  forEachMatrix(
      op, 2, rightSidesOf(op, sizeOfSquares(op.input(0))),
      [&](Matrices &given) -> Matrices { return {solveByTriangle(op, given[0], given[1])}; });
}

/// Each row of input 0 is a diagonal, with the highest first. Those below the main one are padded
/// at their start, and those above it at their end.
void bandedSolve(OpKernelContext &op) {
  Shape bands = matrixShapeOf(op.input(0));
  std::int64_t size = bands[1];
  require(bands[0] > 0 && bands[0] <= size, "a matrix of {0} rows has no {1} bands", size,
          bands[0]);
  requireRoom(op.machine, size, size * sizeof(Element));
  forEachMatrix(op, 2, rightSidesOf(op, size), [&](Matrices &given) -> Matrices {
    Matrix triangle(size, size);
    for (std::int64_t band = 0; band < bands[0]; ++band)
      for (std::int64_t row = 0; row < size; ++row)
        if (std::int64_t column = row - band + (op.flag("lower") ? 0 : bands[0] - 1);
            column >= 0 && column < size)
          triangle(row, column) = given[0](band, row);
    for (std::int64_t k = 0; k < size; ++k)
      require(triangle(k, k) != 0.0, "the matrix cannot be inverted");
    return {solveByTriangle(op, triangle, given[1])};
  });
}

/// Only the fast form is regularised. The other gives the least solution of any matrix.
void leastSquares(OpKernelContext &op) {
  Shape shape = matrixShapeOf(op.input(0));
  double penalty = scalarInput(op, 2).onlyNumber();
  require(penalty >= 0, "the regulariser is negative");
  double cutoff = partTypeOf(op.outputType()) == DType::F64 ? 0x1p-52 : 0x1p-23;
  forEachMatrix(op, 2, rightSidesOf(op, shape[0]).with(0, shape[1]),
                [&](Matrices &given) -> Matrices {
                  SingularValues svd(given[0], /*isFull=*/false);
                  Matrix projected = svd.u.adjoint() * given[1];
                  for (std::int64_t row = 0; row < projected.rows; ++row) {
                    double value = svd.values(0, row).real();
                    bool isNegligible = value <= cutoff * projected.rows * svd.values(0, 0).real();
                    require(!op.flag("fast") || penalty > 0 || value > 0,
                            "the matrix does not have full rank");
                    double factor = op.flag("fast") ? value / ((value * value) + penalty)
                                                    : (isNegligible ? 0 : 1 / value);
                    for (std::int64_t column = 0; column < projected.columns; ++column)
                      projected(row, column) *= factor;
                  }
                  return {svd.v * projected};
                });
}

void luFactors(OpKernelContext &op) {
  std::int64_t size = sizeOfSquares(op.input(0));
  forEachMatrix(op, 1, {{size, size}, {size}}, [&](Matrices &given) -> Matrices {
    LuDecomposition lu = invertible(op, given[0]);
    Matrix order(1, size);
    llvm::copy(lu.order, order.elements.begin());
    return {lu.factors, order};
  });
}

void qrFactors(OpKernelContext &op) {
  Shape shape = matrixShapeOf(op.input(0));
  std::int64_t width = op.flag("full_matrices") ? shape[0] : std::min(shape[0], shape[1]);
  forEachMatrix(op, 1, {shape.with(1, width), shape.with(0, width)},
                [&](Matrices &given) -> Matrices {
                  QrDecomposition qr(given[0], width);
                  return {qr.q, qr.r};
                });
}

/// The outputs from 1 on, where the op is not to compute them.
void leaveVectorsOut(OpKernelContext &op) {
  for (int index = 1; index < op.outputCount(); ++index)
    op.setOutput(index, op.machine.filled(op.outputType(index), {0}, 0));
}

void singularValues(OpKernelContext &op) {
  Shape shape = matrixShapeOf(op.input(0));
  std::int64_t least = std::min(shape[0], shape[1]);
  bool isFull = op.flag("full_matrices") && op.flag("compute_uv");
  Shape shapes[] = {
      {least}, {shape[0], isFull ? shape[0] : least}, {shape[1], isFull ? shape[1] : least}};
  leaveVectorsOut(op);
  forEachMatrix(op, 1, llvm::ArrayRef(shapes).take_front(op.flag("compute_uv") ? 3 : 1),
                [&](Matrices &given) -> Matrices {
                  SingularValues svd(given[0], isFull);
                  return {svd.values, svd.u, svd.v};
                });
}

void eigenvalues(OpKernelContext &op) {
  std::int64_t size = sizeOfSquares(op.input(0));
  Shape shapes[] = {{size}, {size, size}};
  leaveVectorsOut(op);
  forEachMatrix(op, 1, llvm::ArrayRef(shapes).take_front(op.flag("compute_v") ? 2 : 1),
                [&](Matrices &given) -> Matrices {
                  Eigenvalues eigen(given[0]);
                  return {eigen.values, eigen.vectors};
                });
}

} // namespace

void addLinearAlgebraOps(OpLibrary &ops) {
  ops.add("Cholesky", choleskyFactor);
  ops.add("MatrixDeterminant LogMatrixDeterminant", determinant);
  ops.add("MatrixInverse", inverse);
  ops.add("MatrixSolve", solve);
  ops.add("MatrixTriangularSolve", triangularSolve);
  ops.add("BandedTriangularSolve", bandedSolve);
  ops.add("MatrixSolveLs", leastSquares);
  ops.add("Lu", luFactors);
  ops.add("Qr", qrFactors);
  ops.add("Svd", singularValues);
  ops.add("SelfAdjointEigV2", eigenvalues);
}

} // namespace tftidy::backend
