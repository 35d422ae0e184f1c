#include "backend/ops/Operands.h"

namespace tftidy::backend {
namespace {

/// The matrices of `tensor`, one for each point of `batch`, as an operand of a `MatrixProduct`.
StridedView matricesOf(DeviceContext &machine, Tensor tensor, const Shape &batch,
                       bool isTransposed) {
  Shape matrix = tensor.shape().from(tensor.rank() - 2);
  std::int64_t own = tensor.shape().before(tensor.rank() - 2).count();
  if (own != 1 && own != batch.count())
    tensor = machine.copyOf(StridedView(tensor).broadcastTo(batch + matrix));
  StridedView view = StridedView(tensor.reshaped(Shape{own == 1 ? 1 : batch.count()} + matrix))
                         .broadcastTo(Shape{batch.count()} + matrix);
  return isTransposed ? view.transposed({0, 2, 1}) : view;
}

Tensor multiply(DeviceContext &machine, const Tensor &a, const Tensor &b, bool transposesA,
                bool transposesB) {
  require(a.rank() >= 2 && b.rank() >= 2 && a.dtype() == b.dtype() &&
              a.size(transposesA ? -2 : -1) == b.size(transposesB ? -1 : -2),
          "{0} and {1} cannot be multiplied", a, b);
  Shape batch = broadcastShapes(a.shape().before(a.rank() - 2), b.shape().before(b.rank() - 2));
  StridedView left = matricesOf(machine, a, batch, transposesA);
  StridedView right = matricesOf(machine, b, batch, transposesB);
  Tensor result = machine.allocate(a.dtype(), {batch.count(), left.sizes[1], right.sizes[2]});
  machine.multiply({left, right, result});
  return result.reshaped(batch + result.shape().from(1));
}

void setProduct(OpKernelContext &op, const char *flagA, const char *flagB) {
  DType wide = computeTypeOf(op.outputType());
  Tensor product = multiply(op.machine, op.machine.cast(op.input(0), wide),
                            op.machine.cast(op.input(1), wide), op.flag(flagA), op.flag(flagB));
  op.setOutput(op.machine.cast(product, op.outputType()));
}

/// An operand of Einsum. The axes of an ellipsis have the labels 1, 2 and so on, from the right.
struct Labelled {
  Labelled(llvm::StringRef spelling, int rank) {
    auto [before, after] = spelling.split("...");
    int unnamed = rank - static_cast<int>(before.size() + after.size());
    require(spelling.contains("...") ? unnamed >= 0 && unnamed < ' ' : unnamed == 0,
            "{0} does not suit a tensor of rank {1}", quote(spelling), rank);
    labels = before.str();
    for (int label = unnamed; label > 0; --label)
      labels.push_back(static_cast<char>(label));
    labels += after;
  }

  bool has(char label) const { return llvm::is_contained(labels, label); }

  /// With one axis for each of `order`. A repeated label takes the diagonal.
  StridedView arrange(const StridedView &view, llvm::StringRef order,
                      const std::map<char, std::int64_t> &sizes) const {
    StridedView arranged = view;
    arranged.sizes.clear();
    arranged.strides.assign(order.size(), 0);
    for (auto [axis, label] : llvm::enumerate(order)) {
      arranged.sizes.push_back(sizes.at(label));
      for (auto [own, size, stride] : llvm::zip(labels, view.sizes, view.strides))
        if (own == label && size != 1)
          arranged.strides[axis] += stride;
    }
    return arranged;
  }

  std::string labels;
};

void einsum(OpKernelContext &op) {
  auto [left, right] = op.stringAttribute("equation").split("->");
  std::vector<Labelled> inputs;
  std::map<char, std::int64_t> sizes;
  for (llvm::StringRef spelling : llvm::split(left, ',')) {
    const Tensor &input = op.input(inputs.size());
    for (auto [label, size] :
         llvm::zip(inputs.emplace_back(spelling, input.rank()).labels, input.shape())) {
      std::int64_t &known = sizes.try_emplace(label, size).first->second;
      known = broadcastShapes({known}, {size}).front();
    }
  }
  int unnamed = llvm::count_if(sizes, [](auto entry) { return entry.first < ' '; });
  Labelled output(right, right.contains("...") ? right.size() - 3 + unnamed : right.size());
  require(inputs.size() <= 2 &&
              llvm::all_of(output.labels, [&](char c) { return sizes.contains(c); }),
          "its equation is not valid");

  auto shapeOf = [&](llvm::StringRef labels) {
    return Shape(llvm::map_to_vector(labels, [&](char label) { return sizes[label]; }));
  };
  DType wide = computeTypeOf(op.outputType());
  Tensor result = op.machine.filled(wide, shapeOf(output.labels), 0);
  std::string batch, rows, columns, summed;
  for (char label : llvm::make_first_range(sizes)) {
    if (!output.has(label))
      summed += label;
    else if (inputs.front().has(label) && inputs.back().has(label))
      batch += label;
    else
      (inputs.front().has(label) ? rows : columns) += label;
  }
  if (inputs.size() == 1) {
    op.machine.accumulate(Reducer::Sum, Formula::identity(),
                          inputs[0].arrange(op.input(0), batch + summed, sizes),
                          output.arrange(result, batch + summed, sizes));
  } else {
    auto matrices = [&](int index, const std::string &outer, const std::string &inner) {
      StridedView view = inputs[index].arrange(op.input(index), batch + outer + inner, sizes);
      return op.machine.cast(op.machine.copyOf(view), wide)
          .reshaped({shapeOf(batch).count(), shapeOf(outer).count(), shapeOf(inner).count()});
    };
    Tensor product =
        multiply(op.machine, matrices(0, rows, summed), matrices(1, summed, columns), false, false);
    std::string order = batch + rows + columns;
    op.machine.copy(output.arrange(result, order, sizes), product.reshaped(shapeOf(order)));
  }
  op.setOutput(op.machine.cast(result, op.outputType()));
}

} // namespace

void addProductOps(OpLibrary &ops) {
  ops.add("MatMul SparseMatMul", [](OpKernelContext &op) {
    requireRank(op.input(0), 2, "the left operand");
    requireRank(op.input(1), 2, "the right operand");
    setProduct(op, "transpose_a", "transpose_b");
  });
  ops.add("BatchMatMul BatchMatMulV2 BatchMatMulV3",
          [](OpKernelContext &op) { setProduct(op, "adj_x", "adj_y"); });
  ops.add("Einsum", einsum);
}

} // namespace tftidy::backend
