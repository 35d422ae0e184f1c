namespace tftidy::backend {

using Hazards = DynamicRaceDetector;

} // namespace tftidy::backend
