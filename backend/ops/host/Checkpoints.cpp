// A model never writes a file that it names. What it saves stays with the session, where a restore
// finds it first.

#include "backend/ops/Families.h"
#include "backend/ops/host/Elements.h"
#include "backend/ops/host/ModelAsset.h"
#include "backend/ops/host/V1Checkpoint.h"
#include "backend/tensor/Arrays.h"
#include "formats/checkpoint/Checkpoint.h"

#include <cstdio>
#include <map>

namespace tftidy::backend {
namespace {

/// A session keeps no more than this of what it has saved, or of a checkpoint's pages, in memory.
constexpr std::size_t mostBytesHeld = std::size_t{16} << 20;

/// A saved tensor in a temporary file that has no name. A variant holds it in the tensor's place.
struct Spilled : Object {
  std::vector<Tensor> contents() const override { return {}; }

  std::shared_ptr<std::FILE> file;
  long offset = 0;
  DType dtype = DType::F32;
  Shape shape;
};

const Spilled *asSpilled(const Tensor &saved) {
  return saved.dtype() == DType::Variant && saved.count() == 1
             ? dynamic_cast<const Spilled *>(saved.onlyObject().get())
             : nullptr;
}

DType dtypeOfSaved(const Tensor &saved) {
  return asSpilled(saved) ? asSpilled(saved)->dtype : saved.dtype();
}

/// Puts tensors aside for one save op. If there is no room on the disk, they stay in memory.
class Keeper {
public:
  Tensor keep(DeviceContext &machine, const Tensor &value) {
    std::size_t size = value.count() * widthOf(value.dtype());
    if (size == 0 || held + size <= mostBytesHeld) {
      held += size;
      return snapshotOf(machine, value);
    }
    if (std::FILE *opened = file ? nullptr : std::tmpfile())
      file.reset(opened, std::fclose);
    auto spilled = std::make_shared<Spilled>();
    spilled->file = file;
    spilled->offset = file ? std::ftell(file.get()) : -1;
    spilled->dtype = value.dtype();
    spilled->shape = value.shape();
    if (spilled->offset < 0 || std::fwrite(value.bytes().data(), size, 1, file.get()) != 1 ||
        std::fflush(file.get()) != 0)
      return snapshotOf(machine, value);
    return Tensor::ofObject(DType::Variant, std::move(spilled));
  }

private:
  std::size_t held = 0;
  std::shared_ptr<std::FILE> file;
};

Tensor readBack(const Tensor &saved) {
  const Spilled *spilled = asSpilled(saved);
  if (!spilled)
    return saved;
  Tensor value(spilled->dtype, spilled->shape);
  llvm::MutableArrayRef<char> bytes = value.mutableBytes();
  if (std::fseek(spilled->file.get(), spilled->offset, SEEK_SET) != 0 ||
      std::fread(bytes.data(), bytes.size(), 1, spilled->file.get()) != 1)
    failMachine("a saved tensor could not be read back from its temporary file");
  return value;
}

struct SavedFiles : Object {
  std::vector<Tensor> contents() const override {
    std::vector<Tensor> tensors;
    for (const auto &[prefix, file] : byPrefix)
      for (const auto &[key, slices] : file)
        for (const SavedSlice &saved : slices)
          tensors.insert(tensors.end(), {Tensor::ofString(key), saved.value});
    return tensors;
  }

  std::map<std::string, SavedFile> byPrefix;
  /// The model's own checkpoint, once it has been opened.
  std::optional<Checkpoint> onDisk;
  std::size_t bytesRead = 0; ///< Since it was opened.
  std::optional<SavedFile> v1OnDisk;
};

SavedFiles &savedFiles(const OpKernelContext &op) {
  return static_cast<SavedFiles &>(
      *op.shared("checkpoints", "", [] { return std::make_shared<SavedFiles>(); }));
}

template <typename T>
T orFail(llvm::Expected<T> result, RunFailure::Kind kind = RunFailure::Kind::Graph) {
  if (!result)
    throw RunFailure(kind, llvm::toString(result.takeError()));
  return std::move(*result);
}

/// Input `index`, which has a string for each of `count` tensors.
llvm::ArrayRef<std::string> stringsFor(const OpKernelContext &op, int index, int count) {
  llvm::ArrayRef<std::string> strings = op.input(index).strings();
  require(std::ssize(strings) == count, "input {0} has {1} strings for {2} tensors", index,
          strings.size(), count);
  return strings;
}

void addSlice(SavedFile &file, const std::string &key, SavedSlice added) {
  std::vector<SavedSlice> &slices = file[key];
  for (const SavedSlice &saved : slices)
    require(dtypeOfSaved(saved.value) == dtypeOfSaved(added.value) &&
                saved.slice.fullShape == added.slice.fullShape && saved.slice != added.slice,
            "two tensors are saved under the key {0}", quote(key));
  slices.push_back(std::move(added));
}

void save(OpKernelContext &op, bool hasSlices) {
  std::vector<Tensor> values = op.inputs(hasSlices ? 3 : 2);
  llvm::ArrayRef<std::string> keys = stringsFor(op, 1, values.size());
  SavedFile file;
  Keeper keeper;
  for (auto [index, key, value] : llvm::enumerate(keys, values)) {
    llvm::StringRef spec = hasSlices ? stringsFor(op, 2, values.size())[index] : llvm::StringRef();
    ArraySlice slice =
        spec.empty() ? ArraySlice::whole(value.shape()) : orFail(ArraySlice::parse(spec));
    requireShape(value, Shape(slice.shape()), "the saved slice");
    addSlice(file, key, {std::move(slice), keeper.keep(op.machine, value)});
  }
  savedFiles(op).byPrefix[op.input(0).onlyString()] = std::move(file);
}

void mergeInto(SavedFile &merged, const SavedFile &file) {
  for (const auto &[key, slices] : file)
    for (const SavedSlice &saved : slices)
      addSlice(merged, key, saved);
}

void merge(OpKernelContext &op) {
  auto &files = savedFiles(op).byPrefix;
  SavedFile merged;
  for (const std::string &prefix : op.input(0).strings()) {
    if (auto file = files.extract(prefix))
      mergeInto(merged, file.mapped());
    else
      require(op.flag("allow_missing_files"), "nothing was saved as {0}", quote(prefix));
  }
  files[op.input(1).onlyString()] = std::move(merged);
}

/// What the session has saved under `pattern`, in which a question mark is any character.
std::optional<SavedFile> findSaved(const SavedFiles &files, llvm::StringRef pattern) {
  std::optional<SavedFile> found;
  auto matches = [](char wanted, char given) { return wanted == '?' || wanted == given; };
  for (const auto &[prefix, file] : files.byPrefix)
    if (std::ranges::equal(pattern, prefix, matches))
      mergeInto(found ? *found : found.emplace(), file);
  return found;
}

/// What `spec` asks for of a tensor that was saved with `shape`.
ArraySlice sliceOf(llvm::StringRef key, const std::vector<std::int64_t> &shape,
                   llvm::StringRef spec) {
  ArraySlice wanted = spec.empty() ? ArraySlice::whole(shape) : orFail(ArraySlice::parse(spec));
  require(wanted.fullShape == shape, "{0} was saved with the shape {1}, not {2}", quote(key),
          Shape(shape), Shape(wanted.fullShape));
  return wanted;
}

Tensor restoreSaved(const SavedFile &file, const std::string &key, llvm::StringRef spec) {
  auto found = file.find(key);
  require(found != file.end(), "no tensor was saved under the key {0}", quote(key));
  const SavedSlice &first = found->second.front();
  ArraySlice wanted = sliceOf(key, first.slice.fullShape, spec);
  if (wanted == first.slice)
    return readBack(first.value);

  std::vector<ArrayPiece> pieces;
  std::vector<SavedSlice> slices = found->second;
  for (SavedSlice &saved : slices)
    saved.value = readBack(saved.value);
  pieces.reserve(slices.size());
  for (const auto &[slice, value] : slices)
    pieces.push_back(value.dtype() == DType::String ? ArrayPiece{slice, {}, value.strings()}
                                                    : ArrayPiece{slice, value.bytes()});
  return toTensor(orFail(
      assemble(static_cast<tensorflow::DataType>(slices.front().value.dtype()), wanted, pieces)));
}

Checkpoint &ownCheckpoint(const OpKernelContext &op, llvm::StringRef prefix) {
  if (prefix.empty() || prefix != op.files().checkpoint)
    failMachine("{0} is not the model's checkpoint, and no other is read", quote(prefix));
  std::optional<Checkpoint> &checkpoint = savedFiles(op).onDisk;
  if (!checkpoint)
    checkpoint = openCheckpoint(op.files());
  return *checkpoint;
}

/// The pages that were read stay in memory for as long as the checkpoint is open.
void closeIfMuchWasRead(SavedFiles &files, const Tensor &read) {
  files.bytesRead += read.count() * widthOf(read.dtype());
  if (files.bytesRead > mostBytesHeld) {
    files.onDisk.reset();
    files.bytesRead = 0;
  }
}

/// Null unless `prefix` is the model's checkpoint, and that has the V1 format.
const SavedFile *ownV1Checkpoint(const OpKernelContext &op, llvm::StringRef prefix) {
  SavedFiles &files = savedFiles(op);
  if (prefix.empty() || prefix != op.files().checkpoint || files.onDisk)
    return nullptr;
  if (!files.v1OnDisk)
    if (std::vector<std::string> shards = v1ShardsOf(prefix); !shards.empty())
      files.v1OnDisk = readV1Checkpoint(shards, op.machine);
  return files.v1OnDisk ? &*files.v1OnDisk : nullptr;
}

Tensor restoreStored(const OpKernelContext &op, Checkpoint &checkpoint, llvm::StringRef key,
                     llvm::StringRef spec) {
  const Checkpoint::Entry *entry = checkpoint.find(key);
  require(entry, "the checkpoint has no tensor {0}", quote(key));
  if (!spec.empty())
    sliceOf(key, entry->shape, spec);

  // What fails from here on is the file's fault, and not the graph's.
  constexpr auto damaged = RunFailure::Kind::Machine;
  std::optional<DType> dtype = findDType(entry->dtype);
  if (auto bytes = dtype && spec.empty() ? orFail(checkpoint.view(key), damaged) : std::nullopt) {
    Tensor tensor = op.allocate(*dtype, Shape(entry->shape));
    llvm::copy(*bytes, tensor.mutableBytes().begin());
    return tensor;
  }
  return toTensor(orFail(checkpoint.read(key, spec), damaged));
}

void restore(OpKernelContext &op) {
  const std::string &prefix = op.input(0).onlyString();
  std::optional<SavedFile> inMemory = findSaved(savedFiles(op), prefix);
  const SavedFile *saved = inMemory ? &*inMemory : ownV1Checkpoint(op, prefix);
  for (auto [index, key] : llvm::enumerate(stringsFor(op, 1, op.outputCount()))) {
    llvm::StringRef spec =
        op.inputCount() > 2 ? stringsFor(op, 2, op.outputCount())[index] : llvm::StringRef();
    Tensor value = saved ? restoreSaved(*saved, key, spec)
                         : restoreStored(op, ownCheckpoint(op, prefix), key, spec);
    if (!saved)
      closeIfMuchWasRead(savedFiles(op), value);
    require(value.dtype() == op.outputType(index), "{0} was saved as {1}, and is wanted as {2}",
            quote(key), value.dtype(), op.outputType(index));
    op.setOutput(index, std::move(value));
  }
}

} // namespace

void addCheckpointOps(OpLibrary &ops) {
  ops.add("Save", [](OpKernelContext &op) { save(op, /*hasSlices=*/false); });
  ops.add("SaveV2 SaveSlices", [](OpKernelContext &op) { save(op, /*hasSlices=*/true); });
  ops.add("MergeV2Checkpoints", merge);
  ops.add("Restore RestoreSlice RestoreV2", restore);
  ops.add("ShardedFilename", [](OpKernelContext &op) {
    op.setOutput(Tensor::ofString(llvm::formatv("{0}-{1:D5}-of-{2:D5}", op.input(0).onlyString(),
                                                op.intInput(1), op.intInput(2))));
  });
  ops.add("ShardedFilespec", [](OpKernelContext &op) {
    op.setOutput(Tensor::ofString(
        llvm::formatv("{0}-{1}-of-{2:D5}", op.input(0).onlyString(), "?????", op.intInput(1))));
  });
  ops.add("ReadFile", [](OpKernelContext &op) {
    op.setOutput(
        Tensor::ofString(readAsset(op.files(), op.input(0).onlyString())->getBuffer().str()));
  });
}

} // namespace tftidy::backend
