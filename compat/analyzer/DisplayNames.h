namespace tftidy {

inline std::string count(std::uint64_t number, llvm::StringRef noun) {
  return pluralize(number, noun);
}

template <typename T>
auto spell(const T &thing) -> decltype(displayName(thing)) {
  return displayName(thing);
}

template <typename... Arguments>
std::string say(const char *pattern, const Arguments &...arguments) {
  return llvm::formatv(/*Validate=*/false, pattern, spell(arguments)...);
}

} // namespace tftidy
