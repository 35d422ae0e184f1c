// Random numbers.
#include "ops/shapes/Common.h"

namespace tftidy::ops {

void defineRandomShapes(SchemaTable &table) {
  table.infer({ParameterizedTruncatedNormal, RandomStandardNormal, RandomUniform, TruncatedNormal},
              "<S> -> S");
  table.infer({RandomUniformInt}, "<S> [] [] -> S");
  table.infer({RandomGamma, RandomPoisson, RandomPoissonV2}, "<S> R -> [S,R]");
  table.infer({RandomShuffle, StatelessShuffle}, inferUnchanged);
  table.infer({Multinomial}, "[b,?] #n -> [b,n]");
  table.infer({StatelessMultinomial}, "[b,?] #n [2] -> [b,n]");
  table.infer({StatelessParameterizedTruncatedNormal, StatelessRandomBinomial,
               StatelessRandomGammaV2, StatelessRandomNormal, StatelessRandomPoisson,
               StatelessRandomUniform, StatelessRandomUniformFullInt, StatelessTruncatedNormal},
              "<S> [2] -> S");
  table.infer({StatelessRandomUniformInt}, "<S> [2] [] [] -> S");
  table.infer({StatelessRandomGammaV3, StatelessRandomNormalV2, StatelessRandomUniformFullIntV2,
               StatelessRandomUniformIntV2, StatelessRandomUniformV2, StatelessTruncatedNormalV2},
              "<S> [1] [?] [] -> S");
  table.infer({StatelessRandomGetKeyCounter, StatelessRandomGetKeyCounterAlg},
              "[2] -> [1] [2] []+");
  table.infer({StatelessRandomGetAlg}, "-> []");
  table.infer({StatefulStandardNormalV2, StatefulTruncatedNormal, StatefulUniform,
               StatefulUniformFullInt, StatefulUniformInt},
              "* [] <S> -> S");
  table.infer({RngReadAndSkip}, "* [] [] -> [3]");
  table.infer({RngSkip}, "* [] [] ->");
}

} // namespace tftidy::ops
