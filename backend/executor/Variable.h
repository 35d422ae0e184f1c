#pragma once

#include "backend/executor/DeviceContext.h"

namespace tftidy::backend {

/// The kinds under which a session keeps them. Two of different kinds may have the same name.
constexpr llvm::StringLiteral refVariableKind = "ref variable";
constexpr llvm::StringLiteral resourceVariableKind = "resource variable";

/// A slot that points at a buffer. The two kinds differ in one thing: a write to a ref variable
/// shows in every tensor that was read from it, and a write to a resource in none.
class Variable : public Object {
public:
  enum class Kind : std::uint8_t { Ref, Resource };

  /// `shape` is that of a ref variable before it is first assigned.
  Variable(Kind kind, std::string name, DType dtype, std::optional<Shape> shape = std::nullopt);

  bool isInitialized() const { return static_cast<bool>(value); }
  /// Fails if it is not initialised.
  const Tensor &read() const;
  void assign(DeviceContext &machine, const Tensor &newValue, bool mustKeepShape);
  /// The tensor to change in place. Fails if it is not initialised.
  Tensor beginUpdate(DeviceContext &machine);
  void destroy() { value = {}; }
  /// As it was before it was first assigned. A ref variable with no elements is initialised then.
  void reset();
  /// False for a ref variable that is initialised only because it has no elements.
  bool wasAssigned() const { return value && isAssigned; }

  std::vector<Tensor> contents() const override;

  const Kind kind;
  const std::string name;
  const DType dtype;
  /// Counts assignments and updates.
  std::uint64_t version = 0;

private:
  std::optional<Shape> firstShape;
  Tensor value;
  bool isAssigned = false;
};

} // namespace tftidy::backend
