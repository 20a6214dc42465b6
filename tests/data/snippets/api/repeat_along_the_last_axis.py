from mindspore import ops

print(ops.ones((2, 3)).repeat(2, -1))  # error[2.10]: MS734 "this -1 is a count"
