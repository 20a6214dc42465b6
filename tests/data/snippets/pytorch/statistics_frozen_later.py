from mindspore import nn

net = nn.SequentialCell(nn.BatchNorm2d(3, momentum=0.1))  # information: MS726
for _, cell in net.cells_and_names():
    cell.use_batch_statistics = False
