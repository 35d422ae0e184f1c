// Dense matrices on the host, and their decompositions. All are of complex128, which holds every
// dtype that the ops take, so each algorithm is here once.
#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <vector>

namespace tftidy::backend {

struct Matrix {
  using Element = std::complex<double>;

  Matrix(std::int64_t rows, std::int64_t columns)
      : rows(rows), columns(columns), elements(rows * columns) {}
  static Matrix identity(std::int64_t rows, std::int64_t columns);

  Element &operator()(std::int64_t row, std::int64_t column) {
    return elements[(row * columns) + column];
  }
  Element operator()(std::int64_t row, std::int64_t column) const {
    return elements[(row * columns) + column];
  }
  Matrix adjoint() const;
  /// Its upper left corner.
  Matrix corner(std::int64_t rowCount, std::int64_t columnCount) const;

  std::int64_t rows;
  std::int64_t columns;
  std::vector<Element> elements;
};

Matrix operator*(const Matrix &left, const Matrix &right);

/// The x for which `triangle * x` is `right`. Only that triangle of the matrix is read.
Matrix solveTriangular(const Matrix &triangle, bool isLower, Matrix right);

/// The lower factor, from the lower triangle. Nothing unless the matrix is positive definite.
std::optional<Matrix> cholesky(const Matrix &matrix);

/// With partial pivoting.
struct LuDecomposition {
  explicit LuDecomposition(Matrix matrix);
  bool isSingular() const;
  Matrix solve(const Matrix &right) const;

  /// U, and below its diagonal L, whose own diagonal is ones.
  Matrix factors;
  /// Row k of the product is row `order[k]` of the matrix.
  std::vector<std::int64_t> order;
  bool isOddPermutation = false;
};

/// By Householder reflections, with LAPACK's signs. `q` has `width` columns, and `r` as many rows.
struct QrDecomposition {
  QrDecomposition(Matrix matrix, std::int64_t width);

  Matrix q;
  Matrix r;
};

/// By Jacobi rotations. The values are in falling order. `u` and `v` are square if `isFull`.
struct SingularValues {
  SingularValues(const Matrix &matrix, bool isFull);

  Matrix values; ///< One row.
  Matrix u;
  Matrix v;
};

/// Of the Hermitian matrix that has this lower triangle, in rising order.
struct Eigenvalues {
  explicit Eigenvalues(Matrix matrix);

  Matrix values; ///< One row.
  Matrix vectors;
};

} // namespace tftidy::backend
