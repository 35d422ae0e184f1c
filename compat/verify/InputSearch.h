namespace tftidy::backend {

using Recipe = InputSpec;
struct Rehearsal : InputSearch {
  using InputSearch::InputSearch;
  Result rehearse(const ScenarioStep &step) { return findInputs(step); }
};

} // namespace tftidy::backend
