import os


class Cell:
    def bprop(self):
        return undefined_name
