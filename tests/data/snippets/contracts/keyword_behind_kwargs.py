# fix: repairs
import mindspore as ms

ms.set_auto_parallel_context(full_batch=False)
ms.set_auto_parallel_context(gradient_mean=True)  # error: MS756 "gradients_mean"
