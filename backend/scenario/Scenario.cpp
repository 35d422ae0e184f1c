#include "backend/scenario/Scenario.h"

#include "backend/tensor/Arrays.h"
#include "diagnostics/JsonInput.h"
#include "formats/Content.h"
#include "formats/Npy.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace tftidy::backend {
namespace {

namespace json = llvm::json;

constexpr std::int64_t formatVersion = 1;

llvm::Error refusal(const llvm::Twine &cause) { return llvm::createStringError(cause); }

llvm::Error checkKeys(const json::Object &object, llvm::ArrayRef<llvm::StringRef> known) {
  for (const auto &[key, value] : object)
    if (!llvm::is_contained(known, llvm::StringRef(key)))
      return refusal("the key " + quote(key) + " is none of " + llvm::join(known, ", "));
  return llvm::Error::success();
}

llvm::Error readNames(const json::Object &step, llvm::StringRef key,
                      std::vector<std::string> &names) {
  json::Path::Root root;
  if (const json::Value *list = step.get(key); list && !json::fromJSON(*list, names, root))
    return refusal("'" + key + "' must be a list of names");
  return llvm::Error::success();
}

llvm::Error readStep(const json::Value &value, TensorReader readTensor, ScenarioStep &step) {
  const json::Object *object = value.getAsObject();
  if (!object)
    return refusal("it must be an object");
  if (llvm::Error error = checkKeys(*object, {"feed", "run", "fetch", "signature", "function"}))
    return error;
  if (llvm::Error error = readNames(*object, "run", step.targets))
    return error;
  if (llvm::Error error = readNames(*object, "fetch", step.fetches))
    return error;
  json::Path::Root root;
  for (auto [key, text] : {std::pair("signature", &step.signature), {"function", &step.function}})
    if (const json::Value *name = object->get(key); name && !json::fromJSON(*name, *text, root))
      return refusal(quote(key) + " must be a name");
  std::map<std::string, std::string> files;
  if (const json::Value *feed = object->get("feed"); feed && !json::fromJSON(*feed, files, root))
    return refusal("'feed' must give a file name for each tensor");
  for (const auto &[name, file] : files)
    if (llvm::Error error =
            readTensor(file).moveInto(step.feeds.emplace_back(ScenarioStep::Feed{name, {}}).value))
      return error;
  return llvm::Error::success();
}

llvm::Error inFile(llvm::StringRef path, llvm::Error error) {
  return refusal(path + ": " + llvm::toString(std::move(error)));
}

} // namespace

llvm::Expected<Scenario> parseScenario(llvm::StringRef text, TensorReader readTensor) {
  llvm::Expected<json::Value> root = parseJson(text);
  if (!root)
    return root.takeError();
  const json::Object *object = root->getAsObject();
  const json::Array *steps = object ? object->getArray("steps") : nullptr;
  if (object && object->get("version") && object->getInteger("version") != formatVersion)
    return refusal("this tf-tidy reads only scenarios of version " + llvm::Twine(formatVersion));
  if (!steps || steps->empty())
    return refusal("it must be an object with a list of 'steps', and at least one step");
  if (llvm::Error error = checkKeys(*object, {"steps", "version"}))
    return error;

  Scenario scenario;
  for (auto [index, value] : llvm::enumerate(*steps)) {
    ScenarioStep &step = scenario.emplace_back(ScenarioStep{.title = say("step {0}", index)});
    if (llvm::Error error = readStep(value, readTensor, step))
      return inFile(step.title, std::move(error));
  }
  return scenario;
}

llvm::Expected<Scenario> readScenario(llvm::StringRef path) {
  auto content = readContent(path);
  if (!content)
    return inFile(path, content.takeError());
  // Steps often share a file, and no run changes a tensor that it is fed.
  llvm::StringMap<Tensor> tensors;
  llvm::Expected<Scenario> scenario =
      parseScenario((*content)->getBuffer(), [&](llvm::StringRef name) -> llvm::Expected<Tensor> {
        llvm::SmallString<128> file(
            llvm::sys::path::is_absolute(name) ? "" : llvm::sys::path::parent_path(path));
        llvm::sys::path::append(file, name);
        Tensor &tensor = tensors[file];
        if (!tensor)
          if (llvm::Error error = readNpy(file).moveInto(tensor))
            return error;
        return tensor;
      });
  return scenario ? std::move(scenario) : inFile(path, scenario.takeError());
}

llvm::Expected<Tensor> readNpy(llvm::StringRef path) {
  // An array may be larger than any model, so a file of it is mapped whatever its size.
  auto content = llvm::sys::fs::is_regular_file(path)
                     ? llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(path))
                     : readContent(path);
  if (!content)
    return inFile(path, content.takeError());
  llvm::Expected<Array> array = parseNpy((*content)->getBuffer());
  if (!array)
    return inFile(path, array.takeError());
  Tensor tensor;
  if (std::optional<RunFailure> failure = attempt([&] { tensor = toTensor(*array); }))
    return inFile(path, refusal(failure->cause));
  return tensor;
}

} // namespace tftidy::backend
