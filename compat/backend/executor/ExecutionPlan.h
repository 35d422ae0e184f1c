namespace tftidy::backend {

using Plan = ExecutionPlan;

} // namespace tftidy::backend
