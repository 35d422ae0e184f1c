#include "formats/detect/OpenCvGraph.h"

#include "formats/ReadError.h"
#include "formats/proto/graph.pb.h"

#include "llvm/ADT/StringSet.h"

namespace tftidy {

static bool isForOpenCv(const tensorflow::GraphDef &graph) {
  llvm::StringSet<> names;
  bool hasOwnOp = false;
  bool hasDtypes = false;
  for (const tensorflow::NodeDef &node : graph.node()) {
    names.insert(node.name());
    hasOwnOp |= node.op() == "PriorBox" || node.op() == "DetectionOutput";
    hasDtypes |= llvm::any_of(node.attr(), [](const auto &entry) { return entry.key() == "T"; });
  }
  auto withoutFilter = llvm::count_if(graph.node(), [&](const tensorflow::NodeDef &node) {
    return node.op() == "Conv2D" && node.input_size() == 2 &&
           !names.contains(llvm::StringRef(node.input(1)).split(':').first);
  });
  // One lost filter alone may be a fault in a graph that was written by hand.
  return hasOwnOp ? withoutFilter > 0 : withoutFilter > 1 && !hasDtypes;
}

llvm::Error refuseOpenCvGraph(const ModelFile &file) {
  // OpenCV's scripts write only nodes, and TensorFlow also writes its versions.
  if (file.kind() != ModelKind::GraphDef || !file.isText() ||
      !file.outline().select({"versions"}).empty() || !file.text().contains("Conv2D"))
    return llvm::Error::success();
  tensorflow::GraphDef graph;
  if (!graph.ParseFromArray(file.wire().begin(), static_cast<int>(file.wire().size())) ||
      !isForOpenCv(graph))
    return llvm::Error::success();
  return otherModel("this is a text graph for OpenCV, which TensorFlow does not load; give the "
                    "frozen graph (.pb) that goes with it");
}

} // namespace tftidy
