namespace tftidy::backend {

using Trials = TestPlan;
inline TestPlan trialsOf(const Scenario &scenario, std::uint64_t seed) {
  return testPlanOf(scenario, seed);
}
inline TestPlan inventTrials(const LoadedModel &original, const Steps &steps,
                             const NameResolver &fixed, const Changes &changes,
                             std::uint64_t seed) {
  return generateTests(original, steps, fixed, changes, seed);
}

} // namespace tftidy::backend
