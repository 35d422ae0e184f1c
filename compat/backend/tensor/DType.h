namespace tftidy::backend {

inline std::string spell(DType value) { return displayName(value); }

} // namespace tftidy::backend
