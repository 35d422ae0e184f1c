namespace tftidy::backend {

using View = StridedView;

} // namespace tftidy::backend
