namespace tftidy {

using Shape = PartialShapeRef;

} // namespace tftidy
