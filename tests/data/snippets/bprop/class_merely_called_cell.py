import mindspore


class Cell:
    pass


class Spreadsheet(Cell):
    def construct(self, x):
        self.last = x

    def bprop(self):
        pass


Spreadsheet().construct(mindspore.Tensor(1.0))
