namespace tftidy::backend {

inline std::string spell(const Shape &value) { return displayName(value); }

} // namespace tftidy::backend
