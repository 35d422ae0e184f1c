#pragma once

#include "analyzer/placement/DeviceSpec.h"
#include "analyzer/view/Graph.h"

namespace tftidy {

/// The `shared_name` that asks for a new resource each time the op runs.
inline constexpr llvm::StringLiteral anonymousSharedName = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";

/// One piece of state: a variable, a table, a queue, or whatever an argument names.
struct Resource {
  enum class Scope : std::uint8_t {
    Named,    ///< Found by device, container, kind and name, so any body can reach it.
    Private,  ///< Only the node that makes it gives its handle.
    Argument, ///< Whatever the caller passes.
  };

  std::uint32_t id = 0;
  Scope scope = Scope::Private;
  StateKind kind = StateKind::Other;
  llvm::StringRef container;
  llvm::StringRef name;
  DeviceSpec device;
  /// The nodes that make its handle, or the arguments that stand for it. Never empty.
  llvm::SmallVector<const Node *, 1> declarations;
  /// The body in whose terms it is a resource; null if it is named.
  const Body *body = nullptr;
  /// The next resource with the same container and name, in a ring: one on another device, or a ref
  /// variable beside a resource variable.
  const Resource *namesake = this;

  const Node &declaration() const { return *declarations.front(); }
  /// True for the variables whose buffer is shared by the values read from them.
  bool isRefVariable() const {
    return kind == StateKind::RefVariable || kind == StateKind::TemporaryVariable;
  }
  bool isImmutableTable() const {
    return kind == StateKind::Table && !declaration().has(Trait::MutableTable);
  }
  bool isVariable() const { return isRefVariable() || kind == StateKind::ResourceVariable; }
};

/// The resources that a value may name.
struct ResourceSet {
  llvm::ArrayRef<const Resource *> known; ///< By id.
  /// True if it may also name something that could not be traced.
  bool hasUnknown = false;

  bool empty() const { return known.empty() && !hasUnknown; }
  /// The resource that the value must name, or null.
  const Resource *only() const { return known.size() == 1 && !hasUnknown ? known[0] : nullptr; }
  bool operator==(const ResourceSet &) const = default;
};

/// What the node that makes a variable's handle, or an argument's type, says that it holds.
struct HandleData {
  static HandleData declaredBy(const Node &declaration);

  mlir::Type dtype; ///< Null if unknown.
  /// Nothing if the rank is unknown. An unknown size is `mlir::ShapedType::kDynamic`.
  std::optional<llvm::ArrayRef<std::int64_t>> shape;
};

} // namespace tftidy
