namespace tftidy::backend {

using Subject = LoadedModel;
using Player = ScenarioRunner;

} // namespace tftidy::backend
