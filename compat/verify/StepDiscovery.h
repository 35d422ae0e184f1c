namespace tftidy::backend {

using Draft = StepTemplate;
inline std::vector<StepTemplate> findPrograms(const NameResolver &original,
                                              const NameResolver &fixed, const Steps &steps,
                                              const Changes &changes) {
  return discoverSteps(original, fixed, steps, changes);
}

} // namespace tftidy::backend
