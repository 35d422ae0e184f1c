#include "analyzer/view/Printer.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {
namespace {

llvm::StringRef opOf(const Node &node) {
  switch (node.kind) {
  case NodeKind::Op:
    return node.op->name;
  case NodeKind::Argument:
    return "argument";
  case NodeKind::Return:
    return "return";
  case NodeKind::Join:
    return "join";
  case NodeKind::Output:
    return "output";
  case NodeKind::Missing:
    return "missing";
  }
  llvm_unreachable("unknown kind of node");
}

std::string headingOf(const Body &body) {
  if (body.kind == BodyKind::Function)
    return ("function " + body.functionName).str();
  return (body.kind == BodyKind::Graph ? "graph " : "region ") + std::to_string(body.id);
}

void printNode(llvm::raw_ostream &os, const Node &node) {
  os << "  " << labelOf(node) << " = " << opOf(node) << '(';
  llvm::ListSeparator comma;
  for (const Input &input : node.inputs) {
    os << comma << labelOf(*input.value->node);
    if (input.value->port != 0)
      os << ':' << input.value->port;
  }
  for (const Node *control : node.controls)
    os << comma << '^' << labelOf(*control);
  os << ')';

  for (const Value &output : node.outputs)
    os << (output.port == 0 ? " : " : ", ")
       << (output.dtype ? tf_type::userName(output.dtype) : "?");
  if (!node.device.empty())
    os << " on " << node.device;
  if (node.call)
    for (const Invocation &invocation : node.call->invocations)
      os << " runs " << (invocation.body ? headingOf(*invocation.body) : "a missing function");
}

} // namespace

std::string labelOf(const Node &node) {
  return node.hasName ? node.name.str() : "%" + std::to_string(node.id);
}

void print(llvm::raw_ostream &os, const Graph &graph, Annotator annotate) {
  for (const Body &body : graph.bodies) {
    os << headingOf(body) << ":\n";
    for (const Node *node : body.nodes) {
      printNode(os, *node);
      if (std::string note = annotate ? annotate(*node) : ""; !note.empty())
        os << "  // " << note;
      os << '\n';
    }
  }
}

} // namespace tftidy
