namespace tftidy {

using Observed = Liveness;

} // namespace tftidy
