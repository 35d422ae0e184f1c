// Matrix products, factorisations and diagonals, and Fourier transforms.
#include "ops/OpDef.h"
#include "ops/shapes/Common.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy::ops {
namespace {

/// The last two axes of a product.
Dims multiply(InferenceContext &c, const Dims &left, const Dims &right, llvm::StringRef flipsLeft,
              llvm::StringRef flipsRight) {
  int inner = c.flag(flipsLeft) ? -2 : -1;
  int outer = c.flag(flipsRight) ? -2 : -1;
  c.merge(left[inner], right[-3 - outer]);
  return {left[-3 - inner], right[outer]};
}

void inferMatMul(InferenceContext &c) {
  Dims left = c.input(0, 2);
  c.setOutput(0, multiply(c, left, c.input(1, 2), "transpose_a", "transpose_b"));
}

void inferBatchMatMul(InferenceContext &c) {
  Dims left = c.withRankAtLeast(c.input(0), 2);
  Dims right = c.withRankAtLeast(c.input(1), 2);
  Dims matrix = multiply(c, left, right, "adj_x", "adj_y");
  c.setOutput(0, (c.op.is(BatchMatMul) ? c.merge(left.before(-2), right.before(-2))
                                       : c.broadcast(left.before(-2), right.before(-2))) +
                     matrix);
}

void inferEinsum(InferenceContext &c) {
  constexpr llvm::StringLiteral ellipsis = "...";
  llvm::StringRef equation = c.text("equation");
  auto [left, result] = equation.split("->");
  llvm::SmallVector<llvm::StringRef, 2> terms;
  left.split(terms, ',');
  if (equation.count("->") != 1 || std::ssize(terms) != c.inputCount() || terms.size() > 2)
    return c.invalid("has the equation '{}' for {} inputs", {equation, c.inputCount()});

  llvm::SmallDenseMap<unsigned, Dim, 8> sizes;
  Dims batch = Dims::scalar();
  for (auto [index, term] : llvm::enumerate(terms)) {
    auto [head, tail] = term.split(ellipsis);
    std::int64_t named = std::ssize(head) + std::ssize(tail);
    Dims input = c.input(static_cast<int>(index));
    if (input.hasRank())
      input = term.contains(ellipsis) ? c.withRankAtLeast(input, named) : c.withRank(input, named);
    for (std::int64_t k = 0; k < named; ++k) {
      bool isInHead = k < std::ssize(head);
      Dim &size = sizes[static_cast<unsigned char>(isInHead ? head[k] : tail[k - head.size()])];
      size = c.merge(size, input[isInHead ? k : k - named]);
    }
    if (term.contains(ellipsis))
      batch = c.broadcast(batch, input.slice(std::ssize(head), input.rank() - std::ssize(tail)));
  }

  auto sizesOf = [&](llvm::StringRef labels) {
    Dims shape = Dims::scalar();
    for (unsigned char label : labels) {
      if (!sizes.contains(label))
        c.invalid("has the equation '{}', whose result has a label that no input has", {equation});
      shape.append(sizes.lookup(label));
    }
    return shape;
  };
  auto [head, tail] = result.split(ellipsis);
  if (!result.contains(ellipsis) && batch.rank() > 0)
    c.invalid("has the equation '{}', whose result leaves out the axes {}", {equation, batch});
  c.setOutput(0,
              sizesOf(head) + (result.contains(ellipsis) ? batch : Dims::scalar()) + sizesOf(tail));
}

void inferTriangularSolve(InferenceContext &c) {
  Bindings bound =
      match(c, c.op.is(BandedTriangularSolve) ? "[A,?,m] [B,m,k] ->" : "[A,m,m] [B,m,k] ->");
  Dims leftBatch = bound.shape('A');
  c.setOutput(0, c.broadcast(leftBatch, bound.shape('B')) + Dims{bound.size('m'), bound.size('k')});
}

void inferQr(InferenceContext &c) {
  Dims input = c.withRankAtLeast(c.input(0), 2);
  Dim inner = c.flag("full_matrices") ? input[-2] : min(input[-2], input[-1]);
  c.setOutput(0, input.with(-1, inner));
  c.setOutput(1, input.with(-2, inner));
}

void inferSvd(InferenceContext &c) {
  Dims input = c.withRankAtLeast(c.input(0), 2);
  Dim count = min(input[-2], input[-1]);
  c.setOutput(0, input.before(-2) + Dims{count});
  for (int k = 1; k <= 2; ++k) {
    Dim size = input[k - 3];
    c.setOutput(k, c.flag("compute_uv")
                       ? input.before(-2) + Dims{size, c.flag("full_matrices") ? size : count}
                       : Dims{0});
  }
}

void inferEig(InferenceContext &c) {
  match(c, c.flag("compute_v") ? "[B,n,n] -> [B,n] [B,n,n]" : "[B,n,n] -> [B,n] [0]");
}

void inferDiagPart(InferenceContext &c) {
  Dims input = c.input(0);
  if (input.rank() == 0 || input.rank() % 2 == 1)
    c.wrongRank("needs a shape of even rank, but gets {}", {input});
  c.setOutput(0, c.merge(input.before(input.rank() / 2), input.from(input.rank() / 2)));
}

/// The diagonals that the input `k` names.
struct Band {
  Band(InferenceContext &c, int input) {
    c.withRankAtMost(c.input(input), 1);
    Dims ends = c.value(input);
    if (ends.rank() > 2 || ends.rank() == 0)
      c.invalid("needs one or two diagonals, but gets {}", {ends});
    low = ends[0];
    high = ends[-1];
    if ((high - low).isBelow(0))
      c.invalid("is given the diagonals {}, which are out of order", {ends});
  }

  bool isKnown() const { return (high - low).isKnown(); }
  bool isOneDiagonal() const { return low.is(high.size); }
  Dim count() const { return high - low + 1; }
  /// How many rows, and columns, lie before the longest diagonal.
  Dim rowOffset() const { return max(Dim(0) - high, 0); }
  Dim columnOffset() const { return max(low, 0); }

  void checkWithin(InferenceContext &c, const Dims &matrices) const {
    for (Dim index : {low, high})
      if (!index.is(0) && matrices[-1].isKnown() && matrices[-2].isKnown() &&
          ((index + matrices[-2]).isBelow(1) || (matrices[-1] - index).isBelow(1)))
        c.mismatch("is given the diagonal {}, which lies outside {}", {index, matrices});
  }

  Dim low;
  Dim high;
};

void inferMatrixDiagPartV2(InferenceContext &c) {
  Dims input = c.withRankAtLeast(c.input(0), 2);
  c.input(2, 0);
  Band band(c, 1);
  if (!band.isKnown())
    return;
  band.checkWithin(c, input);
  Dim length = input[-2].isKnown() && input[-1].isKnown()
                   ? min(input[-2] - band.rowOffset(), input[-1] - band.columnOffset())
                   : Dim();
  c.setOutput(0, input.before(-2) +
                     (band.isOneDiagonal() ? Dims{length} : Dims{band.count(), length}));
}

void inferMatrixDiagV2(InferenceContext &c) {
  Dims input = c.withRankAtLeast(c.input(0), 1);
  match(c, "* * [] [] [] ->");
  Band band(c, 1);
  if (!band.isKnown() || !input.hasRank())
    return;
  if (!band.isOneDiagonal())
    c.merge(c.withRankAtLeast(input, 2)[-2], band.count());
  Dim leastRows = input[-1] + band.rowOffset();
  Dim leastColumns = input[-1] + band.columnOffset();
  Dim rows = c.scalar(2);
  Dim columns = c.scalar(3);
  if (rows.is(-1) && columns.is(-1))
    rows = columns = max(leastRows, leastColumns);
  else if (rows.is(-1))
    rows = columns.isKnown() ? leastRows : Dim();
  else if (columns.is(-1))
    columns = rows.isKnown() ? leastColumns : Dim();
  if ((rows - leastRows).isBelow(0) || (columns - leastColumns).isBelow(0))
    c.mismatch("cannot fit diagonals of length {} in {}", {input[-1], Dims{rows, columns}});
  c.setOutput(0, input.before(band.isOneDiagonal() ? -1 : -2) + Dims{rows, columns});
}

void inferMatrixSetDiagV2(InferenceContext &c) {
  Dims input = c.withRankAtLeast(c.input(0), 2);
  Dims diagonal = c.withRankAtLeast(c.input(1), 1);
  Band band(c, 2);
  if (band.isKnown() && input.hasRank()) {
    band.checkWithin(c, input);
    diagonal = c.withRank(diagonal, input.rank() - (band.isOneDiagonal() ? 1 : 0));
  }
  if (band.isKnown() && !input.isFullyDefined())
    input = c.merge(input, diagonal.before(band.isOneDiagonal() ? -1 : -2) + Dims::ofRank(2));
  c.setOutput(0, input);
}

void inferMatrixSetDiag(InferenceContext &c) {
  Dims input = c.withRankAtLeast(c.input(0), 2);
  Dims diagonal = c.withRankAtLeast(c.input(1), 1);
  c.merge(diagonal[-1], min(input[-2], input[-1]));
  c.setOutput(0, c.merge(input, diagonal.before(-1) + Dims::ofRank(2)));
}

void transformReals(InferenceContext &c, int rank, bool isForward) {
  Dims shape = c.withRankAtLeast(c.input(0), rank);
  c.merge(c.input(1, 1)[0], rank);
  Dims lengths = c.value(1);
  for (int axis = -rank; axis < 0; ++axis) {
    Dim length = lengths[axis];
    shape.set(axis, isForward && axis == -1 && !length.is(0) ? (length / 2) + 1 : length);
  }
  c.setOutput(0, shape);
}

} // namespace

void defineLinearAlgebraShapes(SchemaTable &table) {
  table.infer({MatMul, SparseMatMul, internal::FusedMatMul}, inferMatMul);
  table.infer({BatchMatMul, BatchMatMulV2, BatchMatMulV3}, inferBatchMatMul);
  table.infer({Einsum}, inferEinsum);
  table.infer(
      {Cholesky, CholeskyGrad, MatrixExponential, MatrixInverse, MatrixLogarithm, MatrixSquareRoot},
      "[B,n,n] -> [B,n,n]");
  table.infer({LogMatrixDeterminant, MatrixDeterminant}, "[B,n,n] -> B+");
  table.infer({Lu}, "[B,n,n] -> [B,n,n] [B,n]");
  table.infer({MatrixSolve}, "[B,m,m] [B,m,k] -> [B,m,k]");
  table.infer({MatrixSolveLs}, "[B,m,n] [B,m,k] [] -> [B,n,k]");
  table.infer({BandedTriangularSolve, MatrixTriangularSolve}, inferTriangularSolve);
  table.infer({TridiagonalSolve}, [](InferenceContext &c) {
    match(c, "[B,3,m] [B,m,?] ->");
    c.setOutput(0, c.input(1));
  });
  table.infer({TridiagonalMatMul}, "* * * S -> S");
  table.infer({Qr}, inferQr);
  table.infer({Svd}, inferSvd);
  table.infer({Eig, SelfAdjointEigV2}, inferEig);

  table.infer({Diag}, "[n,R] -> [n,R,n,R]");
  table.infer({DiagPart}, inferDiagPart);
  table.infer({MatrixDiag}, "[B,n] -> [B,n,n]");
  table.infer({MatrixDiagPart}, [](InferenceContext &c) {
    Dims input = c.withRankAtLeast(c.input(0), 2);
    c.setOutput(0, input.before(-2) + Dims{min(input[-2], input[-1])});
  });
  table.infer({MatrixSetDiag}, inferMatrixSetDiag);
  table.infer({MatrixDiagV2, MatrixDiagV3}, inferMatrixDiagV2);
  table.infer({MatrixDiagPartV2, MatrixDiagPartV3}, inferMatrixDiagPartV2);
  table.infer({MatrixSetDiagV2, MatrixSetDiagV3}, inferMatrixSetDiagV2);

  table.infer({FFT, IFFT}, "[B,n] -> [B,n]");
  table.infer({FFT2D, IFFT2D}, "[B,m,n] -> [B,m,n]");
  table.infer({FFT3D, IFFT3D}, "[B,l,m,n] -> [B,l,m,n]");
  table.infer({RFFT}, [](InferenceContext &c) { transformReals(c, 1, true); });
  table.infer({RFFT2D}, [](InferenceContext &c) { transformReals(c, 2, true); });
  table.infer({RFFT3D}, [](InferenceContext &c) { transformReals(c, 3, true); });
  table.infer({IRFFT}, [](InferenceContext &c) { transformReals(c, 1, false); });
  table.infer({IRFFT2D}, [](InferenceContext &c) { transformReals(c, 2, false); });
  table.infer({IRFFT3D}, [](InferenceContext &c) { transformReals(c, 3, false); });
}

} // namespace tftidy::ops
