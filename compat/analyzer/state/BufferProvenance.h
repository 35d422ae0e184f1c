namespace tftidy {

using Views = BufferProvenance;

} // namespace tftidy
