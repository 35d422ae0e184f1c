namespace tftidy {

using Repair = FixRequest;

} // namespace tftidy
