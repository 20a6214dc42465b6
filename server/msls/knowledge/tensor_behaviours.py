"""What a wrong shape or dtype does, where releases differ. Every entry was run on CPU."""

from __future__ import annotations

from msls.knowledge.effects import Behaviour, Effect

# On 2.0, `matmul` casts both factors to float32 unless they are matrices or batches of one rank.
MATMUL_OF_TWO_RANKS_AND_DTYPES = Behaviour({"2.0": Effect.FINE, "2.7": Effect.RAISES})
