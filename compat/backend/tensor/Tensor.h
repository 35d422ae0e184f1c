namespace tftidy::backend {

inline std::string spell(const Tensor &value) { return displayName(value); }

} // namespace tftidy::backend
