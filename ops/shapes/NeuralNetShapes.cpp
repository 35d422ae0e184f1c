// Biases, normalisations, losses and recurrent cells.
#include "ops/OpDef.h"
#include "ops/shapes/Common.h"
#include "ops/shapes/Window.h"

namespace tftidy::ops {
namespace {

int channelAxisOf(InferenceContext &c) { return Layout::of(c, 0).hasChannelsFirst ? 1 : -1; }

void inferBiasAdd(InferenceContext &c) {
  int axis = channelAxisOf(c);
  Dims input = c.withRankAtLeast(c.input(0), axis == 1 ? 3 : 2);
  c.setOutput(0, input.with(axis, c.merge(input[axis], c.input(1, 1)[0])));
}

void inferBiasAddGrad(InferenceContext &c) {
  int axis = channelAxisOf(c);
  c.setOutput(0, {c.withRankAtLeast(c.input(0), axis == 1 ? 3 : 2)[axis]});
}

int imageRankOf(InferenceContext &c) { return c.text("data_format").contains('D') ? 5 : 4; }

void inferFusedBatchNorm(InferenceContext &c) {
  int axis = channelAxisOf(c);
  Dims image = c.input(0, imageRankOf(c));
  // The running statistics may be empty where they are not used.
  bool usesStatistics = !c.flag("is_training") || c.real("exponential_avg_factor") != 1;
  Dim channels = image[axis];
  for (int k = 1; k < (usesStatistics ? 5 : 3); ++k)
    channels = c.merge(channels, c.input(k, 1)[0]);
  c.setOutput(0, image.with(axis, channels));
  c.setOutputs({1, 4}, {channels});
}

void inferFusedBatchNormGrad(InferenceContext &c) {
  int axis = channelAxisOf(c);
  Dims gradient = c.input(0, imageRankOf(c));
  Dim channels = c.merge(gradient[axis], c.input(1, imageRankOf(c))[axis]);
  for (int k = 2; k < 5; ++k)
    channels = c.merge(channels, c.input(k, 1)[0]);
  c.setOutput(0, gradient.with(axis, channels));
  c.setOutputs({1, 2}, {channels});
  c.setOutputs({3, 2}, {0}); // TensorFlow 1 gave these a size for each channel, unless training.
}

void inferCrossEntropy(InferenceContext &c) {
  Dims logits = c.input(0);
  Dims labels = c.input(1);
  bool areAlike = logits.rank() <= 2 && labels.rank() <= 2 && logits.rank() != 0 &&
                  logits.rank() != 1 && labels.rank() != 0 && labels.rank() != 1 &&
                  !logits[0].differsFrom(labels[0]) && !logits[1].differsFrom(labels[1]);
  Dims shape = c.withRank(areAlike ? c.merge(logits, labels) : c.broadcast(logits, labels), 2);
  if (!areAlike && !(logits.hasRank() && labels.hasRank()))
    c.wrongRank("needs two matrices, but gets {} and {}", {logits, labels});
  c.setOutput(0, {shape[0]});
  c.setOutput(1, shape);
}

void inferLstmCell(InferenceContext &c) {
  Bindings bound = match(c, "[b,?] [?,n] ->");
  c.setOutputs({0, c.outputCount()}, {bound.size('b'), bound.size('n')});
}

void inferLstmCellGrad(InferenceContext &c) {
  Dim cells = match(c, "[b,?] [?,n] -> [b,n] * [n]+").size('n');
  c.setOutput(1, {c.input(0)[0], cells * 4});
}

void inferBlockLstm(InferenceContext &c) {
  Dims steps = c.input(1, 3);
  c.setOutputs({0, c.outputCount()}, steps.with(2, c.divide(c.input(-1, 1)[0], 4)));
}

void inferCudnnRnn(InferenceContext &c) {
  c.input(1, 3);
  Dims state = c.input(1);
  Dim directions = c.text("direction") == "bidirectional" ? 2 : 1;
  c.input(3, 1);
  c.setOutput(0, c.input(0, 3).with(2, state[2] * directions));
  c.setOutput(1, state);
  c.setOutput(2, c.text("rnn_mode") != "lstm" ? Dims::scalar()
                                              : (c.op.is(CudnnRNNV3) ? c.input(2) : state));
}

void inferSampler(InferenceContext &c) {
  Dim batch = c.input(0, 2)[0];
  Dim count = c.integer("num_sampled");
  c.setOutput(0, {count});
  c.setOutput(1, {batch, c.integer("num_true")});
  c.setOutput(2, {count});
}

void inferAccidentalHits(InferenceContext &c) {
  c.merge(match(c, "[?,n] [?] -> [?]+").size('n'), c.integer("num_true"));
}

void inferBeamSearch(InferenceContext &c) {
  Dim batch = match(c, "[?,b,?] [b] -> [?,2] [?] [2]").size('b');
  c.setOutput(c.outputCount() - 1, {batch, c.outputsOf(0).count});
}

void inferStatsSummary(InferenceContext &c) {
  match(c, "[?] [?,?] [?,?] [?] ->");
  c.setOutput(0, {c.inputsOf(3).count, c.integer("max_splits"), c.integer("num_buckets"), 2});
}

void inferTreePrediction(InferenceContext &c) {
  PortRange features = c.inputsOf(c.op.inputs.size() - 1);
  Dim batch = c.withRankAtMost(c.input(features.first), 2)[0];
  c.setOutput(0, {batch, c.integer("logits_dimension")});
  c.setOutputs({1, 2}, {batch});
}

void inferBucketize(InferenceContext &c) {
  for (int k = 0; k < c.outputCount(); ++k)
    c.setOutput(k, c.input(k, 1));
}

} // namespace

void defineNeuralNetShapes(SchemaTable &table) {
  table.infer({BiasAdd, BiasAddV1}, inferBiasAdd);
  table.infer({BiasAddGrad}, inferBiasAddGrad);
  table.infer({FusedBatchNorm, FusedBatchNormV2, FusedBatchNormV3}, inferFusedBatchNorm);
  table.infer({FusedBatchNormGrad, FusedBatchNormGradV2, FusedBatchNormGradV3},
              inferFusedBatchNormGrad);
  table.infer({BatchNormWithGlobalNormalization}, "[n,h,w,c] [c]+ -> [n,h,w,c]");
  table.infer({BatchNormWithGlobalNormalizationGrad},
              "[n,h,w,c] [c] [c] [c] [n,h,w,c] -> [n,h,w,c] [c]+");
  table.infer({LRN, LRNGrad}, "[n,h,w,c]+ -> [n,h,w,c]");
  table.infer({LogSoftmax, Softmax}, "[B,n] -> [B,n]");
  table.infer({SoftmaxCrossEntropyWithLogits}, inferCrossEntropy);
  table.infer({SparseSoftmaxCrossEntropyWithLogits}, "[b,n] [b] -> [b] [b,n]");

  table.infer({CTCLoss, CTCLossV2}, "[t,b,c] [n,?] [n] [b] -> [b] [t,b,c]");
  table.infer({CTCGreedyDecoder}, "[?,b,?] [b] -> [?,2] [?] [2] [b,1]");
  table.infer({CTCBeamSearchDecoder}, inferBeamSearch);
  table.infer({AllCandidateSampler, FixedUnigramCandidateSampler, LearnedUnigramCandidateSampler,
               LogUniformCandidateSampler, ThreadUnsafeUnigramCandidateSampler,
               UniformCandidateSampler},
              inferSampler);
  table.infer({ComputeAccidentalHits}, inferAccidentalHits);

  table.infer({LSTMBlockCell}, inferLstmCell);
  table.infer({LSTMBlockCellGrad}, inferLstmCellGrad);
  table.infer({GRUBlockCell}, "[b,?] [?,n] -> [b,n]+");
  table.infer({GRUBlockCellGrad}, "[b,i] [?,n] [?,g] -> [b,i] [b,n] [b,n] [b,g]");
  table.infer({BlockLSTM, BlockLSTMV2}, inferBlockLstm);
  table.infer(
      {BlockLSTMGrad, BlockLSTMGradV2},
      "* [a,b,c] [d,e] [f,g] [h,i] [j] [k] [l] [m] -> [a,b,c] [d,e] [f,g] [h,i] [j] [k] [l] [m]");
  table.infer({CudnnRNN, CudnnRNNV2, CudnnRNNV3}, inferCudnnRnn);
  table.infer({CudnnRNNBackprop, CudnnRNNBackpropV2, CudnnRNNBackpropV3}, "A B C D -> A B C D");
  table.infer({CudnnRNNCanonicalToParams, CudnnRNNCanonicalToParamsV2}, "-> [?]");
  table.infer({CudnnRNNParamsToCanonical, CudnnRNNParamsToCanonicalV2}, "* * * [?] -> [?,?] [?]");
  table.infer({CudnnRNNParamsSize}, "[] [] [] -> [1]");

  table.infer({BoostedTreesBucketize}, inferBucketize);
  table.infer({BoostedTreesCalculateBestGainsPerFeature}, "[2] [?,?,?] -> [?] [?] [?] [?,1] [?,1]");
  table.infer({BoostedTreesCreateEnsemble, BoostedTreesDeserializeEnsemble,
               BoostedTreesEnsembleResourceHandleOp, BoostedTreesSerializeEnsemble,
               IsBoostedTreesEnsembleInitialized},
              "[]+ -> []+");
  table.infer({BoostedTreesGetEnsembleStates}, "[] -> [] [] [] [] [2]");
  table.infer({BoostedTreesMakeStatsSummary}, inferStatsSummary);
  table.infer({BoostedTreesPredict, BoostedTreesTrainingPredict}, inferTreePrediction);
  table.infer({BoostedTreesUpdateEnsemble}, "* [?] ->");
}

} // namespace tftidy::ops
