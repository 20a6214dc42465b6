from mindspore import nn

rates = [0.1]
drop = nn.Dropout(
    rates[  # warning: MS725  # keep the first
        0
    ]
)
