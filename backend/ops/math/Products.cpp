#include "backend/ops/Operands.h"
#include "backend/ops/nn/Fusion.h"

namespace tftidy::backend {
namespace {

/// An adjoint is conjugated as well as transposed.
Tensor productOf(OpKernelContext &op, bool takesAdjoints) {
  bool transposes[] = {op.flag(takesAdjoints ? "adj_x" : "transpose_a"),
                       op.flag(takesAdjoints ? "adj_y" : "transpose_b")};
  auto factor = [&](int index) {
    if (!takesAdjoints)
      requireRank(op.input(index), 2, index == 0 ? "the left operand" : "the right operand");
    Tensor wide = op.machine.cast(op.input(index), computeTypeOf(op.outputType()));
    return takesAdjoints && transposes[index] ? conjugate(op.machine, wide) : wide;
  };
  return op.machine.cast(multiply(op.machine, factor(0), factor(1), transposes[0], transposes[1]),
                         op.outputType());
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
    Tensor product = multiply(op.machine, matrices(0, rows, summed), matrices(1, summed, columns));
    std::string order = batch + rows + columns;
    op.machine.copy(output.arrange(result, order, sizes), product.reshaped(shapeOf(order)));
  }
  op.setOutput(op.machine.cast(result, op.outputType()));
}

} // namespace

void addProductOps(OpLibrary &ops) {
  ops.add("MatMul SparseMatMul", [](OpKernelContext &op) { op.setOutput(productOf(op, false)); });
  ops.add("_FusedMatMul", [](OpKernelContext &op) { finishFusion(op, productOf(op, false)); });
  ops.add("BatchMatMul BatchMatMulV2 BatchMatMulV3",
          [](OpKernelContext &op) { op.setOutput(productOf(op, true)); });
  ops.add("Einsum", einsum);
}

} // namespace tftidy::backend
