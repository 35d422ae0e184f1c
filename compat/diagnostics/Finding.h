namespace tftidy {

using Place = ModelLocation;
using Related = RelatedLocation;

} // namespace tftidy
