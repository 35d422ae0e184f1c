#include "backend/scenario/Scenario.h"

#include "backend/tensor/Arrays.h"
#include "formats/Content.h"
#include "formats/npy/Npy.h"
#include "support/JsonInput.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace tftidy::backend {
namespace {

constexpr std::int64_t formatVersion = 1;

llvm::Error refusal(const llvm::Twine &cause) { return llvm::createStringError(cause); }

llvm::Error checkKeys(const json::Input &object, llvm::ArrayRef<llvm::StringRef> known) {
  for (const auto &member : object.items())
    if (!llvm::is_contained(known, member.key()))
      return refusal("the key " + quote(member.key()) + " is none of " + llvm::join(known, ", "));
  return llvm::Error::success();
}

/// False if `step` has the member `key`, and that is not a `T`.
template <typename T>
bool readOptional(const json::Input &step, const char *key, T &out) {
  try {
    out = step.value(key, out);
    return true;
  } catch (const json::Input::type_error &) {
    return false;
  }
}

llvm::Error readStep(const json::Input &value, TensorReader readTensor, ScenarioStep &step) {
  if (!value.is_object())
    return refusal("it must be an object");
  if (llvm::Error error = checkKeys(value, {"feed", "run", "fetch", "signature", "function"}))
    return error;
  for (auto [key, names] : {std::pair("run", &step.targets), {"fetch", &step.fetches}})
    if (!readOptional(value, key, *names))
      return refusal(quote(key) + " must be a list of names");
  for (auto [key, text] : {std::pair("signature", &step.signature), {"function", &step.function}})
    if (!readOptional(value, key, *text))
      return refusal(quote(key) + " must be a name");
  std::map<std::string, std::string> files;
  if (!readOptional(value, "feed", files))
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
  llvm::Expected<json::Input> root = json::parse(text);
  if (!root)
    return root.takeError();
  if (auto version = root->find("version"); version != root->end() && *version != formatVersion)
    return refusal("this tf-tidy reads only scenarios of version " + llvm::Twine(formatVersion));
  auto steps = root->find("steps");
  if (steps == root->end() || !steps->is_array() || steps->empty())
    return refusal("it must be an object with a list of 'steps', and at least one step");
  if (llvm::Error error = checkKeys(*root, {"steps", "version"}))
    return error;

  Scenario scenario;
  for (std::size_t index = 0; index < steps->size(); ++index) {
    ScenarioStep &step =
        scenario.emplace_back(ScenarioStep{.title = formatMessage("step {0}", index)});
    if (llvm::Error error = readStep((*steps)[index], readTensor, step))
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
