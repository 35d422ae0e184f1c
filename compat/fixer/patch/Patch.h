namespace tftidy {

using Actor = NodeRef;
using Draft = NodeEdit;
using Side = InsertionPoint;
using Tensor = OutputRef;

} // namespace tftidy
