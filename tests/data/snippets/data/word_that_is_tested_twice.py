import sys

import mindspore.dataset as ds


def load(kind):
    def keep_label(rows):
        if kind == "fine":
            return rows.project(["fine_label"])
        return rows.project(["label"])  # silent: MS451

    if kind == "fine":
        return keep_label(ds.NumpySlicesDataset([1, 2], ["fine_label"]))
    return None


print(load(sys.stdin.readline() or "fine"))
