// Tensor lists and maps. A list is a scalar whose content is the shape that it asks of its
// elements.
#include "ops/OpDef.h"
#include "ops/shapes/Common.h"

namespace tftidy::ops {
namespace {

void makeList(InferenceContext &c, Dims element) {
  c.setOutput(0, Dims::scalar());
  c.addContent(0, std::move(element), c.dtype("element_dtype"));
}

/// What the list in input 0 holds, once its dtype is checked.
Dims elementOf(InferenceContext &c) {
  mlir::Type held = c.contents(0).empty() ? nullptr : c.contents(0).front().dtype;
  if (mlir::Type wanted = c.dtype("element_dtype"); held && wanted && held != wanted)
    c.invalid("has an 'element_dtype' that is not that of its list");
  return c.content(0);
}

/// The same, with what the op's own input says.
Dims elementOf(InferenceContext &c, int shapeInput) {
  Dims held = elementOf(c);
  return c.merge(held, c.partialShapeFrom(shapeInput));
}

void inferFromTensor(InferenceContext &c) {
  Dims rows = c.input(0).from(1);
  Dims element = c.partialShapeFrom(1);
  makeList(c, c.merge(element, rows));
}

void insert(InferenceContext &c, const Dims &item) {
  Dims element = elementOf(c);
  c.merge(element, item);
  makeList(c, element);
}

void inferPushBackBatch(InferenceContext &c) {
  match(c, "[n] [n,*] ->");
  insert(c, c.input(1).from(1));
  c.setOutput(0, c.input(0, 1));
}

void inferPopBack(InferenceContext &c) {
  makeList(c, elementOf(c));
  c.setOutput(1, elementOf(c));
}

void inferStack(InferenceContext &c) {
  c.input(0, 0);
  std::int64_t count = c.integer("num_elements");
  c.setOutput(0, Dims{count < 0 ? Dim() : Dim(count)} + elementOf(c, 1));
}

void inferConcat(InferenceContext &c) {
  Dims element = c.op.is(TensorListConcatV2) ? elementOf(c, 1)
                                             : c.merge(c.shape("element_shape"), elementOf(c));
  c.setOutput(0, Dims{Dim()} + element.from(1));
  c.setOutput(1, {Dim()});
}

void inferSplit(InferenceContext &c) {
  c.input(2, 1);
  Dims piece = c.withRankAtLeast(c.input(0), 1).with(0, {});
  makeList(c, c.merge(c.partialShapeFrom(1), piece));
}

void inferConcatLists(InferenceContext &c) {
  Dims element = c.merge(elementOf(c), c.content(1));
  makeList(c, element);
  match(c, "S S -> S");
}

void inferElementShape(InferenceContext &c) {
  // For an unknown rank, it gives the scalar -1.
  if (c.content(0).hasRank())
    c.setOutput(0, {c.content(0).rank()});
}

} // namespace

void defineListShapes(SchemaTable &table) {
  table.infer({EmptyTensorList, TensorListReserve},
              [](InferenceContext &c) { makeList(c, c.partialShapeFrom(0)); });
  table.infer({TensorListScatter, TensorListScatterV2},
              [](InferenceContext &c) { makeList(c, c.partialShapeFrom(2)); });
  table.infer({TensorListFromTensor}, inferFromTensor);
  table.infer({TensorListSplit}, inferSplit);
  table.infer({TensorListPushBack}, [](InferenceContext &c) { makeList(c, elementOf(c)); });
  table.infer({TensorListSetItem}, [](InferenceContext &c) { insert(c, c.input(2)); });
  table.infer({TensorListScatterIntoExistingList}, [](InferenceContext &c) {
    match(c, "* [?,*] [?] ->");
    makeList(c, elementOf(c));
  });
  table.infer({TensorListPushBackBatch}, inferPushBackBatch);
  table.infer({TensorListPopBack}, inferPopBack);
  table.infer({TensorListResize}, [](InferenceContext &c) {
    match(c, "* [] -> []");
    c.forwardContents(0, 0);
  });
  table.infer({TensorListGetItem}, [](InferenceContext &c) { c.setOutput(0, elementOf(c, 2)); });
  table.infer({TensorListGather},
              [](InferenceContext &c) { c.setOutput(0, c.input(1) + elementOf(c, 2)); });
  table.infer({TensorListStack}, inferStack);
  table.infer({TensorListConcat, TensorListConcatV2}, inferConcat);
  table.infer({TensorListConcatLists}, inferConcatLists);
  table.infer({TensorListElementShape}, inferElementShape);
  table.infer({EmptyTensorMap, TensorListLength, TensorMapErase, TensorMapHasKey, TensorMapInsert,
               TensorMapSize},
              "-> []");
  table.infer({TensorMapLookup, TensorMapStackKeys}, "-> *");
}

} // namespace tftidy::ops
