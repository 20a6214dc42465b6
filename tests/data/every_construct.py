"""Every construct of Python 3.9, written as awkwardly as is legal."""
from __future__ import annotations
import os, os.path as p
from . import (a, b as c,)
from ... pkg . mod import *

名字 = "😀"; é = 'a' "b" '''c
d''' ; raw = rb'\x' Rb"y"; u = u'\N{BULLET}\
'
n = 0xFF + 0o7 - 0b1 * 1_000 / 1. // .5 % 1e-3 ** 2j @ m << 1 >> 2 | 3 & 4 ^ ~5
t = (), (1,), ((2)), ((3, 4)), 5, *rest,
l, [x, *y], (z) = d = [], [1, [2, *more],], {1, 2}
d = {1: 2, **other, (3): (4),}, {}
s = v[1], v[1:], v[::2], v[:, ...], v[(1, 2)], v[1,], v[a:b:c, ::], v[(a):(b)]
f"{a!r:>{width}} {{b}} {c=} {d['k']}" 'tail'
call(1, *a, k=2, **b)(x for x in y)((z), (w for w in v), key=(q))  # a comment ( [
(obj
    .first  # ')'
    . second (  )
)
total = 1 + \
    2
ok = not a and (b or c) and d is not None and e not in f and 1 < 2 <= 3 != 4
pick = a if (b) else c if d else -e
fn = lambda: 0, lambda a, /, b=1, *c, d, e=(2), **f: (a), lambda *, k: k
[x for x in y if x if not x for (a, b) in z], {k: v for k, v in d}, {x for x in y}
if (w := 1) : pass
elif w: a; b;
else :
	tabbed = 1
size: int
self.size: "list[int]" = [1]
n += 1; n **= 2; n //= 3; n >>= 1; n @= m
del a, (b), c[0], d.e
assert a, "why"
for i, (j, k) in pairs, others:
    continue
else:
    pass
while True:
    break
else:
    pass
try:
    raise A("x") from b
except (A, B) as error:
    raise
except C:
    pass
except:
    pass
else:
    pass
finally:
    pass
with a as b, (c), d() as (e, f):
    pass


@decorate
@module.decorate(1)
# between
class Child(Base, *mixins, metaclass=Meta):
    """Documented."""

    size = 1

    @property
    def one(self): return 1

    async def two(self, a: int = 1, /, *b: str, c, d: "x" = None, **e) -> None:
        global g, h
        async with a as b:
            async for c in d:
                await (e)
        return [x async for x in y], (yield)

    class Inner(): pass

    def three(
        self,  # (
        value=(1, 2),
    ):
        def nested():
            nonlocal value
            x = yield value, 2
            yield from (value)
        return
  # a comment that is not aligned
    after = 2


class Empty: ...
