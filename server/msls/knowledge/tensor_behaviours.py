"""What a wrong shape or dtype does, where releases differ. Every entry was run on CPU."""

from __future__ import annotations

from msls.knowledge.effects import Behaviour, Effect

AT_SIGN_WITH_TWO_DTYPES = Behaviour({"2.0": Effect.FINE, "2.7": Effect.RAISES})
