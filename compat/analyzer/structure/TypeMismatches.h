namespace tftidy {

using Misfits = TypeMismatches;

} // namespace tftidy
