import mindspore as ms

indices, values = ms.Tensor([[0, 1], [1, 2]], ms.int32), ms.Tensor([1.0, 2.0])
print(ms.COOTensor(indices, values, (3, 4)))
print(ms.COOTensor(indices, values))  # error: MS755 "shape"
