#pragma once

#include "ops/shapes/Dims.h"

#include <string>

namespace tftidy {

/// Why an op cannot take its inputs or its attributes.
struct ShapeFault {
  enum class Kind : std::uint8_t {
    Sizes,    ///< Two sizes, or two shapes, do not go together. No kernel could run.
    Rank,     ///< A shape is not of the form that the op asks for. A kernel may be more lenient.
    Argument, ///< An axis, a stride, a count or the like is out of range.
  };

  /// A size, a shape or a word that the message names.
  struct Operand {
    Operand(Dim dim) : text(dim.isKnown() ? std::to_string(dim.size) : "?"), from(dim.from) {}
    Operand(const Dims &dims) : text(dims.toString()), from(dims.source) {}
    Operand(std::int64_t number) : text(std::to_string(number)) {}
    Operand(llvm::StringRef word) : text(word) {}

    std::string text;
    InputPlace from;
  };

  Kind kind;
  /// What follows the node's name in a sentence. Each `{}` stands for the next operand.
  llvm::StringRef pattern;
  llvm::SmallVector<Operand, 2> operands;
};

} // namespace tftidy
