namespace tftidy::rules {

inline ModelLocation placeOf(const Node &node) { return locationOf(node); }

inline ModelLocation placeOf(mlir::Operation *source,
                             std::optional<llvm::StringRef> node = std::nullopt) {
  return locationOf(source, node);
}

} // namespace tftidy::rules
