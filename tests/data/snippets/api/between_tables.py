# releases: 2.1 2.2.14 2.3.1 2.4.10 2.5.0 2.6.0
import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

print(ms.mint)  # warning[<2.3]: MS701
print(ms.set_device)  # warning[<2.5]: MS701 "as documented, not run"
print(ms.runtime)  # warning[<2.5]: MS701
print(ops.CustomOpBuilder)  # warning[<2.5]: MS701  # error[2.5]: MS701
print(ops.ResizeBilinear)  # warning[2.3, 2.4]: MS701 "works in 2.0–2.2"  # error[>=2.5]: MS701
print(ops.nothing_like_it)  # warning[<2.5]: MS701  # error[>=2.5]: MS701
print(ms.train.TFTRegister)  # warning[<2.4]: MS701  # error[2.6]: MS701
print(ops.ones(2).new_empty)  # warning[<2.5]: MS702
ms.jit(jit_level="O1")  # warning[<2.5]: MS703  # error[2.5]: MS703
ms.jit(jit_config=ms.JitConfig())
nn.Dense(2, 2, dtype=ms.float16)  # warning[2.1]: MS703
