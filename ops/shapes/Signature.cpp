#include "ops/shapes/Signature.h"

#include "ops/OpDef.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {
namespace {

using Items = llvm::SmallVector<llvm::StringRef, 6>;

bool isVariadic(llvm::StringRef item) { return item == "*" || llvm::isUpper(item.front()); }

Items itemsOf(llvm::StringRef pattern) {
  Items items;
  pattern.trim("[]").split(items, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return items;
}

class Matcher {
public:
  Matcher(InferenceContext &context, Bindings &bindings) : context(context), bindings(bindings) {}

  void matchInput(llvm::StringRef operand, int index) {
    if (operand.consume_front("#")) {
      context.input(index, 0);
      matchSize(operand, context.sizeFrom(index));
    } else if (operand.front() == '<') {
      matchShape(operand.trim("<>"), context.shapeFrom(index));
    } else if (operand.front() == '{') {
      matchShape(operand.trim("{}"), context.variable(index));
    } else if (operand != "*") {
      matchShape(operand, context.input(index));
    }
  }

  Dims build(llvm::StringRef operand) {
    if (llvm::isUpper(operand.front()))
      return bindings.shape(operand.front());
    Dims shape = Dims::scalar();
    for (llvm::StringRef item : itemsOf(operand)) {
      if (isVariadic(item))
        shape.append(item == "*" ? Dims() : bindings.shape(item.front()));
      else
        shape.append(sizeOf(item));
    }
    return shape;
  }

private:
  Dim sizeOf(llvm::StringRef item) {
    if (llvm::isLower(item.front()))
      return bindings.size(item.front());
    std::int64_t number = unknownSize;
    return item.getAsInteger(10, number) ? Dim() : Dim(number);
  }

  void matchSize(llvm::StringRef item, Dim size) {
    if (llvm::isLower(item.front()))
      bindings.size(item.front()) = context.merge(sizeOf(item), size);
    else if (size.differsFrom(sizeOf(item)))
      context.mismatch("needs a size of {}, but gets {}", {sizeOf(item), size});
  }

  void matchShape(llvm::StringRef pattern, const Dims &given) {
    Items items = itemsOf(pattern);
    int count = static_cast<int>(items.size());
    int variadic = static_cast<int>(llvm::find_if(items, isVariadic) - items.begin());
    Dims shape = variadic == count ? context.withRank(given, count)
                                   : context.withRankAtLeast(given, count - 1);
    for (int k = 0; k < count; ++k) {
      if (k != variadic) {
        matchSize(items[k], shape[k < variadic ? k : k - count]);
      } else if (items[k] != "*") {
        Dims &bound = bindings.shape(items[k].front());
        bound = context.merge(bound,
                              count == 1 ? shape : shape.slice(k, shape.rank() - (count - 1 - k)));
      }
    }
  }

  InferenceContext &context;
  Bindings &bindings;
};

/// Calls `visit` with the operand, and the index, of each argument that `operands` covers.
void forEachOperand(llvm::StringRef operands, unsigned argumentCount,
                    llvm::function_ref<void(llvm::StringRef, unsigned)> visit) {
  unsigned argument = 0;
  for (operands = operands.trim(); !operands.empty();) {
    auto [operand, rest] = operands.split(' ');
    operands = rest;
    unsigned end = operand.consume_back("+") ? argumentCount : argument + 1;
    while (argument < end)
      visit(operand, argument++);
  }
}

} // namespace

Dims &Bindings::shape(char letter) {
  for (auto &[bound, shape] : shapes)
    if (bound == letter)
      return shape;
  return shapes.emplace_back(letter, Dims()).second;
}

Bindings match(InferenceContext &context, llvm::StringRef signature) {
  Bindings bindings;
  Matcher matcher(context, bindings);
  auto [inputs, outputs] = signature.split("->");
  forEachOperand(inputs, context.op.inputs.size(), [&](llvm::StringRef operand, unsigned argument) {
    PortRange range = context.inputsOf(argument);
    for (int k = 0; k < range.count; ++k)
      matcher.matchInput(operand, range.first + k);
  });
  forEachOperand(outputs, context.op.outputs.size(),
                 [&](llvm::StringRef operand, unsigned argument) {
                   context.setOutputs(context.outputsOf(argument), matcher.build(operand));
                 });
  return bindings;
}

void inferFromSignature(InferenceContext &context) {
  match(context, context.op.semantics.shapeSignature);
}

} // namespace tftidy
