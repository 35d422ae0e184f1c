namespace tftidy {

using Plan = FixPlan;

} // namespace tftidy
