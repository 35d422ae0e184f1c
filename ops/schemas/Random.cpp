// Random numbers.
#include "ops/schemas/SchemaTable.h"

namespace tftidy::ops {

void defineRandom(SchemaTable &table) {
  table.define({StatelessRandomNormal, StatelessRandomNormalV2, StatelessRandomUniform,
                StatelessRandomUniformFullInt, StatelessRandomUniformFullIntV2,
                StatelessRandomUniformInt, StatelessRandomUniformIntV2, StatelessRandomUniformV2,
                StatelessTruncatedNormal, StatelessTruncatedNormalV2},
               {.takesShape = true});
  table.define({RngReadAndSkip, RngSkip, StatefulRandomBinomial, StatefulStandardNormal,
                StatefulStandardNormalV2, StatefulTruncatedNormal, StatefulUniform,
                StatefulUniformFullInt, StatefulUniformInt},
               {.effects = onEveryHandle(Effect::Update)});
  table.define({RandomStandardNormal, RandomUniform, RandomUniformInt, TruncatedNormal},
               {.takesShape = true, .traits = Trait::Random});
  table.define({AllCandidateSampler, FixedUnigramCandidateSampler, LearnedUnigramCandidateSampler,
                LogUniformCandidateSampler, Multinomial, ParameterizedTruncatedNormal, RandomCrop,
                RandomGamma, RandomPoisson, RandomPoissonV2, SampleDistortedBoundingBox,
                SampleDistortedBoundingBoxV2, ThreadUnsafeUnigramCandidateSampler,
                UniformCandidateSampler},
               {.traits = Trait::Random});
  table.define({RandomShuffle}, {.traits = Trait::Random | Trait::SameOperandAndResultType});
}

} // namespace tftidy::ops
