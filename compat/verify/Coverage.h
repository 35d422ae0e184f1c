namespace tftidy::backend {

using Evidence = Coverage;

} // namespace tftidy::backend
