namespace tftidy::backend {

inline std::vector<InputSpec> correctionsFor(const InputSpec &spec,
                                             const std::optional<RunFailure> &failure) {
  return mutationsFor(spec, failure);
}

} // namespace tftidy::backend
