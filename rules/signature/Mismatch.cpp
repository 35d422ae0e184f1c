#include "analyzer/state/Shapes.h"
#include "model/MetaGraph.h"
#include "rules/Rule.h"

namespace tftidy::rules {

/// What the signature says and the graph contradicts, as the end of a sentence; or "".
static std::string contradiction(const model::SignatureTensor &declared, const Value &value,
                                 bool isInput, RuleContext &context) {
  mlir::Type dtype = tf_type::typeOfDataType(value.type.getContext(), declared.dtype);
  if (dtype && value.dtype && tf_type::dropRef(dtype) != tf_type::dropRef(value.dtype))
    return formatMessage("is {0}, but {1} is {2}", tf_type::dropRef(dtype), value,
                         tf_type::dropRef(value.dtype));
  // What a fed tensor would have been says little about what it may be.
  if (declared.isSparse || !declared.hasShape ||
      (isInput && value.node->role() != Role::Placeholder))
    return "";
  PartialShapeRef shape = context.get<Shapes>().of(value);
  return areCompatible(declared.shape, shape)
             ? ""
             : formatMessage("has the shape {0}, but {1} has {2}", toString(declared.shape), value,
                             toString(shape));
}

/// A server feeds these the serialised examples, whatever they declare.
static bool takesExamples(const model::Signature &signature) {
  return signature.method == "tensorflow/serving/classify" ||
         signature.method == "tensorflow/serving/regress";
}

static void check(RuleContext &context) {
  llvm::StringMap<const Value *> tensors;
  for (const Reference &reference : context.graph.references)
    if ((reference.kind == ReferenceKind::SignatureInput ||
         reference.kind == ReferenceKind::SignatureOutput) &&
        reference.node->isOp() && !reference.node->outputs.empty())
      tensors[reference.text] = reference.value ? reference.value : reference.node->outputs.data();
  if (tensors.empty())
    return;

  for (const auto &[name, signature] : context.model().signatures()) {
    for (bool isInput : {true, false}) {
      for (const model::SignatureTensor &declared :
           isInput ? signature.inputs : signature.outputs) {
        auto text = declared.graphTensors.find(declared.key + (declared.isSparse ? ".values" : ""));
        const Value *value =
            text == declared.graphTensors.end() ? nullptr : tensors.lookup(text->second);
        if (!value || llvm::StringRef(name).starts_with("__saved_model_"))
          continue;
        if (std::string fault = contradiction(declared, *value, isInput, context); !fault.empty())
          context
              .report(*value->node, "signature {0} says that {1} {2} {3}", quote(name),
                      isInput ? "input" : "output", quote(declared.key), fault)
              .about(name + (isInput ? "<" : ">") + declared.key)
              .lowerTo(Severity::Warning,
                       !isInput ||
                           (takesExamples(signature) && declared.dtype != tensorflow::DT_STRING &&
                            mlir::isa_and_present<tf_type::StringType>(value->dtype)));
      }
    }
  }
}

constexpr llvm::StringLiteral bad = R"(
graph_def { node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } } }
signature_def { key: "serve" value { inputs { key: "x" value { name: "x:0" dtype: DT_DOUBLE } } } }
)";

constexpr llvm::StringLiteral good = R"(
graph_def { node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } } }
signature_def { key: "serve" value { inputs { key: "x" value { name: "x:0" dtype: DT_FLOAT } } } }
)";

constexpr Rule signatureMismatch{
    {.name = "signature-mismatch",
     .severity = Severity::Error,
     .summary = "A signature gives a tensor a dtype or shape that the graph contradicts.",
     .why = "The model loads, and a request that is made as the signature says is refused. The C++ "
            "session does not check the shape of a feed, so there it may fail at a later op, or "
            "not at all. For an output this is a warning: the client gets what it was not told to "
            "expect.",
     .remedy = "Correct the signature, or export again after changing the graph.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
