#include "backend/ops/linalg/Matrix.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace tftidy::backend {
namespace {

using Element = Matrix::Element;
using Index = std::int64_t;

constexpr double epsilon = std::numeric_limits<double>::epsilon();
/// Jacobi's method converges quadratically, so only NaNs would need more.
constexpr int mostSweeps = 60;

/// The unitary change of two columns that makes [a, g; conj(g), b] diagonal.
struct Rotation {
  Rotation(double a, double b, Element g) {
    double ratio = (b - a) / (2 * std::abs(g));
    double tangent = std::copysign(1, ratio) / (std::abs(ratio) + std::hypot(1, ratio));
    cosine = 1 / std::hypot(1, tangent);
    sine = cosine * tangent * g / std::abs(g);
  }

  void turn(Element &first, Element &second, Element s) const {
    std::tie(first, second) =
        std::pair((cosine * first) - (conj(s) * second), (s * first) + (cosine * second));
  }
  void turnColumns(Matrix &matrix, Index p, Index q) const {
    for (Index k = 0; k < matrix.rows; ++k)
      turn(matrix(k, p), matrix(k, q), sine);
  }
  void turnRows(Matrix &matrix, Index p, Index q) const {
    for (Index k = 0; k < matrix.columns; ++k)
      turn(matrix(p, k), matrix(q, k), conj(sine));
  }

  double cosine;
  Element sine;
};

/// Calls `rotate` with each pair of indices, until it returns false for all of them.
void sweep(Index size, llvm::function_ref<bool(Index, Index)> rotate) {
  bool hasRotated = true;
  for (int count = 0; count < mostSweeps && std::exchange(hasRotated, false); ++count)
    for (Index p = 0; p < size; ++p)
      for (Index q = p + 1; q < size; ++q)
        hasRotated |= rotate(p, q);
}

Element columnProduct(const Matrix &matrix, Index p, Index q) {
  Element sum = 0;
  for (Index k = 0; k < matrix.rows; ++k)
    sum += conj(matrix(k, p)) * matrix(k, q);
  return sum;
}

/// Puts the columns of each matrix in the order of the first, which is one row of real numbers.
void sortColumns(std::initializer_list<Matrix *> matrices, bool isFalling) {
  const Matrix &keys = **matrices.begin();
  std::vector<Index> order(keys.columns);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Index k) {
    double key = keys(0, k).real();
    return std::isnan(key) ? 0 : (isFalling ? -key : key);
  });
  for (Matrix *matrix : matrices) {
    Matrix unsorted = *matrix;
    for (Index row = 0; row < unsorted.rows; ++row)
      for (Index column = 0; column < unsorted.columns; ++column)
        (*matrix)(row, column) = unsorted(row, order[column]);
  }
}

} // namespace

Matrix Matrix::identity(Index rows, Index columns) {
  Matrix matrix(rows, columns);
  for (Index k = 0; k < std::min(rows, columns); ++k)
    matrix(k, k) = 1;
  return matrix;
}

Matrix Matrix::adjoint() const {
  Matrix result(columns, rows);
  for (Index row = 0; row < rows; ++row)
    for (Index column = 0; column < columns; ++column)
      result(column, row) = conj((*this)(row, column));
  return result;
}

Matrix Matrix::corner(Index rowCount, Index columnCount) const {
  Matrix result(rowCount, columnCount);
  for (Index row = 0; row < rowCount; ++row)
    for (Index column = 0; column < columnCount; ++column)
      result(row, column) = (*this)(row, column);
  return result;
}

Matrix operator*(const Matrix &left, const Matrix &right) {
  Matrix product(left.rows, right.columns);
  for (Index row = 0; row < left.rows; ++row)
    for (Index k = 0; k < left.columns; ++k)
      for (Index column = 0; column < right.columns; ++column)
        product(row, column) += left(row, k) * right(k, column);
  return product;
}

Matrix solveTriangular(const Matrix &triangle, bool isLower, Matrix right) {
  Index size = triangle.rows;
  for (Index step = 0; step < size; ++step) {
    Index row = isLower ? step : size - 1 - step;
    for (Index k = isLower ? 0 : row + 1; k < (isLower ? row : size); ++k)
      for (Index column = 0; column < right.columns; ++column)
        right(row, column) -= triangle(row, k) * right(k, column);
    for (Index column = 0; column < right.columns; ++column)
      right(row, column) /= triangle(row, row);
  }
  return right;
}

std::optional<Matrix> cholesky(const Matrix &matrix) {
  Matrix lower(matrix.rows, matrix.rows);
  for (Index row = 0; row < matrix.rows; ++row)
    for (Index column = 0; column <= row; ++column) {
      Element rest = matrix(row, column);
      for (Index k = 0; k < column; ++k)
        rest -= lower(row, k) * conj(lower(column, k));
      if (row == column && rest.real() <= 0)
        return std::nullopt;
      lower(row, column) =
          row == column ? std::sqrt(rest.real()) : rest / lower(column, column).real();
    }
  return lower;
}

LuDecomposition::LuDecomposition(Matrix matrix) : factors(std::move(matrix)), order(factors.rows) {
  std::iota(order.begin(), order.end(), 0);
  Index size = factors.rows;
  for (Index k = 0; k < size; ++k) {
    Index pivot = k;
    for (Index row = k + 1; row < size; ++row)
      if (std::abs(factors(row, k)) > std::abs(factors(pivot, k)))
        pivot = row;
    if (pivot != k) {
      std::swap_ranges(&factors(k, 0), &factors(k, 0) + size, &factors(pivot, 0));
      std::swap(order[k], order[pivot]);
      isOddPermutation = !isOddPermutation;
    }
    for (Index row = k + 1; row < size && factors(k, k) != 0.0; ++row) {
      factors(row, k) /= factors(k, k);
      for (Index column = k + 1; column < size; ++column)
        factors(row, column) -= factors(row, k) * factors(k, column);
    }
  }
}

bool LuDecomposition::isSingular() const {
  for (Index k = 0; k < factors.rows; ++k)
    if (factors(k, k) == 0.0 || std::isnan(std::abs(factors(k, k))))
      return true;
  return false;
}

Matrix LuDecomposition::solve(const Matrix &right) const {
  Matrix permuted = right;
  Matrix lower = factors;
  for (Index row = 0; row < right.rows; ++row) {
    lower(row, row) = 1;
    for (Index column = 0; column < right.columns; ++column)
      permuted(row, column) = right(order[row], column);
  }
  return solveTriangular(factors, false, solveTriangular(lower, true, std::move(permuted)));
}

QrDecomposition::QrDecomposition(Matrix matrix, Index width)
    : q(Matrix::identity(matrix.rows, width)), r(std::move(matrix)) {
  // Each is 1 - scale * axis * adjoint(axis), on the last rows.
  struct Reflection {
    Element scale;
    std::vector<Element> axis;
  };
  auto reflect = [](Matrix &target, Element scale, const std::vector<Element> &axis) {
    Index first = target.rows - std::ssize(axis);
    for (Index column = 0; column < target.columns; ++column) {
      Element along = 0;
      for (Index row = first; row < target.rows; ++row)
        along += conj(axis[row - first]) * target(row, column);
      for (Index row = first; row < target.rows; ++row)
        target(row, column) -= scale * along * axis[row - first];
    }
  };
  std::vector<Reflection> reflections;
  for (Index k = 0; k < std::min(r.rows, r.columns); ++k) {
    Element head = r(k, k);
    double tail = 0;
    for (Index row = k + 1; row < r.rows; ++row)
      tail += norm(r(row, k));
    if (tail == 0 && head.imag() == 0)
      continue;
    double diagonal = std::sqrt(norm(head) + tail) * (head.real() >= 0 ? -1 : 1);
    auto &[scale, axis] = reflections.emplace_back(Reflection{(diagonal - head) / diagonal, {1}});
    for (Index row = k + 1; row < r.rows; ++row)
      axis.push_back(r(row, k) / (head - diagonal));
    reflect(r, conj(scale), axis);
    for (Index row = k; row < r.rows; ++row)
      r(row, k) = row == k ? diagonal : 0;
  }
  for (const auto &[scale, axis] : llvm::reverse(reflections))
    reflect(q, scale, axis);
  r = r.corner(width, r.columns);
}

SingularValues::SingularValues(const Matrix &matrix, bool isFull)
    : values(1, std::min(matrix.rows, matrix.columns)),
      u(matrix.rows < matrix.columns ? matrix.adjoint() : matrix),
      v(Matrix::identity(values.columns, values.columns)) {
  sweep(u.columns, [&](Index p, Index q) {
    double a = columnProduct(u, p, p).real();
    double b = columnProduct(u, q, q).real();
    Element g = columnProduct(u, p, q);
    bool isSkew = std::abs(g) > 4 * epsilon * std::sqrt(a) * std::sqrt(b);
    if (isSkew) {
      Rotation(a, b, g).turnColumns(u, p, q);
      Rotation(a, b, g).turnColumns(v, p, q);
    }
    return isSkew;
  });
  for (Index k = 0; k < u.columns; ++k)
    values(0, k) = std::sqrt(columnProduct(u, k, k).real());
  sortColumns({&values, &u, &v}, /*isFalling=*/true);

  // This scales the columns to 1, and finds others where they are zero or too few.
  QrDecomposition basis(u, isFull ? u.rows : u.columns);
  u = std::move(basis.q);
  for (Index k = 0; k < values.columns; ++k)
    for (Index row = 0; row < u.rows && basis.r(k, k).real() < 0; ++row)
      u(row, k) *= -1;
  if (matrix.rows < matrix.columns)
    std::swap(u, v);
}

Eigenvalues::Eigenvalues(Matrix matrix)
    : values(1, matrix.rows), vectors(Matrix::identity(matrix.rows, matrix.rows)) {
  double largest = 0;
  for (Index row = 0; row < matrix.rows; ++row)
    for (Index column = 0; column <= row; ++column) {
      matrix(column, row) = conj(matrix(row, column));
      largest = std::max(largest, std::abs(matrix(row, column)));
    }
  sweep(matrix.rows, [&](Index p, Index q) {
    bool isCoupled = std::abs(matrix(p, q)) > epsilon * largest / 4;
    if (isCoupled) {
      Rotation rotation(matrix(p, p).real(), matrix(q, q).real(), matrix(p, q));
      rotation.turnColumns(matrix, p, q);
      rotation.turnRows(matrix, p, q);
      rotation.turnColumns(vectors, p, q);
      matrix(p, q) = matrix(q, p) = 0;
    }
    return isCoupled;
  });
  for (Index k = 0; k < matrix.rows; ++k)
    values(0, k) = matrix(k, k).real();
  sortColumns({&values, &vectors}, /*isFalling=*/false);
}

} // namespace tftidy::backend
