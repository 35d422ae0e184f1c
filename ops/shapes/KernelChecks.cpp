// What kernels ask of their attributes when they are made, on every type of device.
#include "dialects/tf_type/DataType.h"
#include "formats/protobuf/Wire.h"
#include "ops/OpDef.h"
#include "ops/shapes/Common.h"
#include "ops/shapes/Window.h"

namespace tftidy::ops {
namespace {

Layout layoutOf(InferenceContext &c) {
  bool is3D = c.op.name.contains("3D") || c.op.is(ExtractVolumePatches);
  return Layout::of(c, is3D ? 3 : 2);
}

/// Which numbers of a list with one for each axis must be 1.
enum class Fixed : std::uint8_t { Batch, BatchAndChannels };

Dims checkPerAxis(InferenceContext &c, llvm::StringRef name, Fixed fixed) {
  Layout layout = layoutOf(c);
  if (layout.isVectorized || !c.op.findAttribute(name))
    return {};
  Dims numbers = perAxis(c, name, layout);
  if (numbers[0].differsFrom(1))
    c.invalid("has the '{}' {}, but needs 1 for the batch", {name, numbers});
  if (fixed == Fixed::BatchAndChannels && numbers[layout.channels()].differsFrom(1))
    c.invalid("has the '{}' {}, but needs 1 for the channels", {name, numbers});
  return numbers;
}

void checkPositive(InferenceContext &c, llvm::StringRef name, const Dims &numbers) {
  if (llvm::any_of(numbers, [](Dim number) { return number.isBelow(1); }))
    c.invalid("has the '{}' {}, but needs positive numbers", {name, numbers});
}

void checkPadding(InferenceContext &c) {
  if (Layout layout = layoutOf(c); !layout.isVectorized)
    Window(c, layout, {}, {});
}

void checkConvolution(InferenceContext &c) {
  checkPadding(c);
  for (llvm::StringRef name : {"strides", "dilations", "rates", "ksizes"})
    if (Dims numbers = checkPerAxis(c, name, Fixed::BatchAndChannels);
        c.op.is(Conv2D, Conv2DBackpropFilter, Conv2DBackpropInput, ExtractImagePatches))
      checkPositive(c, name, numbers);
}

void checkDepthwise(InferenceContext &c) {
  checkPadding(c);
  Dims strides = checkPerAxis(c, "strides", Fixed::BatchAndChannels);
  if (Layout layout = layoutOf(c);
      strides[layout.spatial(0)].differsFrom(strides[layout.spatial(1)]))
    c.invalid("has the 'strides' {}, but needs the same for rows and columns", {strides});
  if (c.op.is(DepthwiseConv2dNative))
    checkPerAxis(c, "dilations", Fixed::BatchAndChannels);
}

void checkPool(InferenceContext &c) {
  checkPadding(c);
  Fixed fixed =
      layoutOf(c).spatialRank == 3 || c.op.is(MaxPoolGrad) ? Fixed::BatchAndChannels : Fixed::Batch;
  checkPerAxis(c, "strides", fixed);
  Dims sizes = checkPerAxis(c, "ksize", fixed);
  if (c.op.is(AvgPool, AvgPool3D, AvgPool3DGrad, MaxPool, MaxPool3D, MaxPoolGradWithArgmax))
    checkPositive(c, "ksize", sizes);
}

void checkFractionalPool(InferenceContext &c) {
  auto ratios = c.reals("pooling_ratio");
  if (ratios.size() == 4 && (ratios.front() != 1 || ratios.back() != 1))
    c.invalid("has a 'pooling_ratio' that is not 1 for the batch and the channels");
  if (!c.flag("deterministic") && (c.integer("seed") != 0 || c.integer("seed2") != 0))
    c.invalid("has a seed, but is not 'deterministic'");
}

void checkVariable(InferenceContext &c) {
  if (Dims shape = c.shape("shape"); shape.hasRank() && !shape.isFullyDefined())
    c.invalid("has the 'shape' {}, but needs every size, or an unknown rank", {shape});
}

void checkCast(InferenceContext &c) {
  mlir::Type from = c.dtype("SrcT");
  mlir::Type to = c.dtype("DstT");
  auto isNoNumber = llvm::IsaPred<tf_type::StringType, tf_type::ResourceType, tf_type::VariantType>;
  if (from && to && from != to && (isNoNumber(from) || isNoNumber(to)))
    c.invalid("cannot cast {} to {}",
              {llvm::StringRef(tf_type::userName(from)), llvm::StringRef(tf_type::userName(to))});
}

void needText(InferenceContext &c, llvm::StringRef name) {
  if (c.text(name).empty())
    c.invalid("has an empty '{}'", {name});
}

void needCharacter(InferenceContext &c, llvm::StringRef name) {
  if (c.text(name).size() != 1)
    c.invalid("has the '{}' '{}', but needs one character", {name, c.text(name)});
}

void needOneOf(InferenceContext &c, llvm::StringRef name, llvm::StringRef words) {
  if (!llvm::is_contained(llvm::split(words, ", "), c.text(name)))
    c.invalid("has the '{}' '{}', but needs one of {}", {name, c.text(name), words});
}

void needWithin(InferenceContext &c, llvm::StringRef name, std::int64_t least,
                std::int64_t most = std::numeric_limits<std::int32_t>::max()) {
  std::int64_t number = c.integer(name);
  if (least == most && number != least)
    c.invalid("has the '{}' {}, but only {} is supported", {name, number, least});
  else if (number < least || number > most)
    c.invalid("has the '{}' {}, but needs a number from {} to {}", {name, number, least, most});
}

void checkAsString(InferenceContext &c) {
  mlir::Type dtype = c.dtype("T");
  bool hasFloatFormat = c.flag("scientific") || c.flag("shortest") || c.integer("precision") >= 0;
  if (dtype && dtype.isInteger() && hasFloatFormat)
    c.invalid("asks for a format of floats, but gets {}",
              {llvm::StringRef(tf_type::userName(dtype))});
  if (c.flag("scientific") && c.flag("shortest"))
    c.invalid("cannot be both 'scientific' and 'shortest'");
  if (c.text("fill").size() > 1)
    needCharacter(c, "fill");
}

void checkBucketize(InferenceContext &c) {
  if (!llvm::is_sorted(c.reals("boundaries")))
    c.invalid("has 'boundaries' that are not in order");
}

void checkShuffleQueue(InferenceContext &c) {
  std::int64_t capacity = c.integer("capacity");
  needWithin(c, "min_after_dequeue", 0,
             (capacity < 0 ? std::numeric_limits<std::int32_t>::max() : capacity) - 1);
}

void checkCallOptions(InferenceContext &c) {
  for (llvm::StringRef name : {"config", "config_proto"}) {
    WireReader reader(c.text(name));
    while (reader.next())
      continue;
    if (reader.failed())
      c.invalid("has a '{}' that is not a protobuf", {name});
  }
}

void checkHashKey(InferenceContext &c) {
  if (c.length("key") != 2)
    c.invalid("needs 2 numbers in 'key', but has {}", {c.length("key")});
}

void checkFormats(InferenceContext &c) {
  llvm::StringRef from = c.text("src_format");
  llvm::StringRef to = c.text("dst_format");
  if ((from.size() != 4 && from.size() != 5) || !std::ranges::is_permutation(from, to))
    c.invalid("cannot go from the format '{}' to '{}'", {from, to});
}

} // namespace

void defineKernelChecks(SchemaTable &table) {
  table.checkKernel({Conv2D, Conv2DBackpropFilter, Conv2DBackpropInput, Conv3D,
                     Conv3DBackpropFilterV2, Conv3DBackpropInputV2, Dilation2D,
                     Dilation2DBackpropFilter, Dilation2DBackpropInput, ExtractImagePatches,
                     ExtractVolumePatches},
                    checkConvolution);
  table.checkKernel({DepthwiseConv2dNative, DepthwiseConv2dNativeBackpropFilter,
                     DepthwiseConv2dNativeBackpropInput},
                    checkDepthwise);
  table.checkKernel({AvgPool, AvgPool3D, AvgPool3DGrad, AvgPoolGrad, MaxPool, MaxPool3D,
                     MaxPool3DGrad, MaxPoolGrad, MaxPoolGradWithArgmax, MaxPoolWithArgmax},
                    checkPool);
  table.checkKernel({FractionalAvgPool, FractionalMaxPool}, checkFractionalPool);
  table.checkKernel({TemporaryVariable, Variable, VariableV2}, checkVariable);
  table.checkKernel({PartitionedCall, StatefulPartitionedCall}, checkCallOptions);
  table.checkKernel({Cast}, checkCast);
  table.checkKernel({AsString}, checkAsString);
  table.checkKernel({Bucketize}, checkBucketize);
  table.checkKernel({RandomShuffleQueue, RandomShuffleQueueV2}, checkShuffleQueue);
  table.checkKernel({StringToHashBucketStrong}, checkHashKey);
  table.checkKernel({DataFormatDimMap, DataFormatVecPermute}, checkFormats);

  table.checkKernel({Enter, RefEnter}, [](InferenceContext &c) { needText(c, "frame_name"); });
  table.checkKernel({DestroyTemporaryVariable},
                    [](InferenceContext &c) { needText(c, "var_name"); });
  table.checkKernel({DecodeCSV}, [](InferenceContext &c) { needCharacter(c, "field_delim"); });
  table.checkKernel({InitializeTableFromTextFile, InitializeTableFromTextFileV2},
                    [](InferenceContext &c) { needCharacter(c, "delimiter"); });
  table.checkKernel({PrintV2}, [](InferenceContext &c) {
    if (!c.text("output_stream").starts_with("file://"))
      needOneOf(c, "output_stream", "stdout, stderr, log(info), log(warning), log(error)");
  });
  table.checkKernel({StringLower, StringUpper}, [](InferenceContext &c) {
    if (!c.text("encoding").empty())
      needOneOf(c, "encoding", "utf-8");
  });
  table.checkKernel({Conv}, [](InferenceContext &c) { needWithin(c, "groups", 1, 1); });
  table.checkKernel({Barrier}, [](InferenceContext &c) { needWithin(c, "capacity", -1, -1); });
  table.checkKernel({BarrierTakeMany, QueueDequeue, QueueDequeueMany, QueueDequeueManyV2,
                     QueueDequeueUpTo, QueueDequeueUpToV2, QueueDequeueV2, QueueEnqueue,
                     QueueEnqueueMany, QueueEnqueueManyV2, QueueEnqueueV2},
                    [](InferenceContext &c) { needWithin(c, "timeout_ms", -1, -1); });
  table.checkKernel({LRN, LRNGrad}, [](InferenceContext &c) { needWithin(c, "depth_radius", 0); });
  table.checkKernel({ReverseSequence}, [](InferenceContext &c) {
    needWithin(c, "batch_dim", 0);
    needWithin(c, "seq_dim", 0);
  });
  table.checkKernel({FakeQuantWithMinMaxArgs, FakeQuantWithMinMaxArgsGradient,
                     FakeQuantWithMinMaxVars, FakeQuantWithMinMaxVarsGradient,
                     FakeQuantWithMinMaxVarsPerChannel, FakeQuantWithMinMaxVarsPerChannelGradient},
                    [](InferenceContext &c) { needWithin(c, "num_bits", 2, 16); });

  for (llvm::StringRef op : std::initializer_list<llvm::StringRef>{AvgPool,
                                                                   AvgPool3D,
                                                                   AvgPool3DGrad,
                                                                   AvgPoolGrad,
                                                                   Conv2D,
                                                                   Conv2DBackpropFilter,
                                                                   Conv2DBackpropInput,
                                                                   Conv3D,
                                                                   Conv3DBackpropFilterV2,
                                                                   Conv3DBackpropInputV2,
                                                                   DepthToSpace,
                                                                   DepthwiseConv2dNative,
                                                                   MaxPool,
                                                                   MaxPool3D,
                                                                   MaxPool3DGrad,
                                                                   MaxPoolGrad,
                                                                   MaxPoolGradGradV2,
                                                                   MaxPoolGradV2,
                                                                   MaxPoolV2,
                                                                   SpaceToDepth})
    table.schemas[op].needsChannelsLastOnCpu = true;
}

} // namespace tftidy::ops
