#include "prover/Declarations.h"

#include "analyzer/DisplayNames.h"
#include "analyzer/view/Syntax.h"
#include "dialects/tf_type/DataType.h"
#include "model/MetaGraph.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy::prover {
namespace {

/// Each declared thing by its name, and all that is said about it.
using Declarations = std::map<std::string, std::string>;

/// In types.proto, the number of a ref dtype is this much above that of its value.
constexpr int refOffset = 100;

void addTensors(Declarations &all, const std::string &prefix,
                llvm::ArrayRef<model::SignatureTensor> tensors) {
  for (auto [index, tensor] : llvm::enumerate(tensors)) {
    auto dtype = static_cast<tensorflow::DataType>(tensor.dtype % refOffset);
    all[prefix + quote(tensor.key)] =
        formatMessage("{0}, {1} of shape {2} in {3}", index, tensorflow::DataType_Name(dtype),
                      toString(tensor.shape), pluralize(tensor.graphTensors.size(), "tensor"));
  }
}

Declarations declarationsOf(const Side &side) {
  const model::MetaGraph &model = side.analyses.model();
  Declarations all;
  for (const auto &[key, signature] : model.signatures()) {
    std::string name = "the signature " + quote(key);
    all[name] = formatMessage("method {0}, {1} and {2}", quote(signature.method),
                              pluralize(signature.inputs.size(), "input"),
                              pluralize(signature.outputs.size(), "output"));
    addTensors(all, name + ", input ", signature.inputs);
    addTensors(all, name + ", output ", signature.outputs);
  }
  for (auto [index, variable] : llvm::enumerate(model.savedVariables()))
    all[formatMessage("the checkpoint key of variable {0}", index)] =
        quote(variable.key) + (variable.slice.empty() ? "" : ", slice " + variable.slice);
  for (auto [index, asset] : llvm::enumerate(model.assets()))
    all[formatMessage("asset {0}", index)] = quote(asset.fileName);
  return all;
}

/// `quote` cuts a long name short, so the names themselves are compared as well.
bool haveSameNames(const model::MetaGraph &one, const model::MetaGraph &other) {
  auto sameKey = [](const auto &a, const auto &b) { return a.key == b.key; };
  auto sameDefault = [](const auto &a, const auto &b) {
    return a.first == b.first && a.second.SerializeAsString() == b.second.SerializeAsString();
  };
  auto sameSignature = [&](const auto &a, const auto &b) {
    return a.first == b.first && llvm::equal(a.second.inputs, b.second.inputs, sameKey) &&
           llvm::equal(a.second.outputs, b.second.outputs, sameKey) &&
           llvm::equal(a.second.defaults, b.second.defaults, sameDefault);
  };
  return llvm::equal(one.signatures(), other.signatures(), sameSignature) &&
         llvm::equal(one.savedVariables(), other.savedVariables(), sameKey) &&
         llvm::equal(one.assets(), other.assets(),
                     [](const auto &a, const auto &b) { return a.fileName == b.fileName; });
}

/// With the wrong `is_resource`, the model loads, and a new Saver fails.
Outcome checkVariableForms(const Correspondence &proof) {
  auto isWrong = [](const model::SavedVariable &variable, const Side &side) {
    const Value *handle = findTensor(variable.node, side.analyses);
    return handle && handle->isResource() != variable.isResource;
  };
  for (auto [before, after] : llvm::zip_equal(proof.original.analyses.model().savedVariables(),
                                              proof.fixed.analyses.model().savedVariables()))
    if (isWrong(after, proof.fixed) && !isWrong(before, proof.original))
      return Gap{nullptr, "the variable " + quote(after.node),
                 "`is_resource` in its collection entry does not fit its node"};
  return std::nullopt;
}

} // namespace

Outcome compareDeclarations(Correspondence &proof) {
  Declarations before = declarationsOf(proof.original);
  Declarations after = declarationsOf(proof.fixed);
  for (const Declarations *names : {&before, &after}) {
    for (const std::string &name : llvm::make_first_range(*names)) {
      auto one = before.find(name);
      auto other = after.find(name);
      if (one == before.end() || other == after.end() || one->second != other->second)
        return Gap{nullptr, name, "the models declare it differently",
                   one == before.end() ? "nothing" : one->second,
                   other == after.end() ? "nothing" : other->second};
    }
  }

  const model::MetaGraph &original = proof.original.analyses.model();
  const model::MetaGraph &fixed = proof.fixed.analyses.model();
  if (!haveSameNames(original, fixed))
    return Gap{nullptr, "a key or a default", "the models declare it differently"};
  if (original.encodedObjectGraph() != fixed.encodedObjectGraph())
    return Gap{nullptr, "the object graph", "the models declare it differently"};
  return checkVariableForms(proof);
}

Outcome compareGlobals(Correspondence &proof, mlir::ModuleOp original, mlir::ModuleOp fixed) {
  auto globalsOf = [&](mlir::ModuleOp module) {
    std::vector<Term> globals;
    module.walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation *op) {
      syntax::Form form = syntax::formOf(op->getName());
      if (form == syntax::Form::Module)
        return mlir::WalkResult::advance();
      if (form != syntax::Form::Graph && form != syntax::Form::Function)
        globals.insert(globals.end(), {proof.terms.text(op->getName().getStringRef()),
                                       proof.opTerms.ofAttributes(op->getAttrDictionary())});
      return mlir::WalkResult::skip();
    });
    return globals;
  };
  if (globalsOf(original) != globalsOf(fixed))
    return Gap{nullptr, "the global tensors, assets and initialisers",
               "the models declare them differently"};
  return std::nullopt;
}

} // namespace tftidy::prover
