"""Layers that work on features: dense, normalisation, recurrence, attention and activations."""

from __future__ import annotations

from msls.knowledge.traits.record import Declared, Kind, Traits, named, ranked
from msls.text.language import Text

_AFFINE, _SCALE_AND_SHIFT = ("weight", "bias"), ("gamma", "beta")

_DENSE = Traits(
    Kind.DENSE,
    takes="in_channels",
    gives="out_channels",
    bias="has_bias",
    initial="weight_init",
    weights=_AFFINE,
    third_is_weight_init=True,
    difference=Text(
        "The third argument is `weight_init`; PyTorch's `bias` is `has_bias`.",
        "第三个参数是 `weight_init`；PyTorch 的 `bias` 在此是 `has_bias`。",
    ),
)
_LINEAR = Traits(
    Kind.DENSE,
    takes="in_features",
    gives="out_features",
    bias="bias",
    initial="weight_init",
    weights=_AFFINE,
)
_EMBEDDING = Traits(
    Kind.EMBEDDING,
    takes="vocab_size",
    gives="embedding_size",
    initial="embedding_table",
    weights=("embedding_table",),
    difference=Text(
        "The initial weights have a spread of 0.01, not 1.", "初始权重的标准差是 0.01，而不是 1。"
    ),
)
_MINT_EMBEDDING = Traits(
    Kind.EMBEDDING, takes="num_embeddings", gives="embedding_dim", weights=("weight",)
)

_MINT_BATCH_NORM = Traits(Kind.BATCH_NORM, takes="num_features", affine="affine", weights=_AFFINE)
_BATCH_NORM = _MINT_BATCH_NORM._replace(
    weights=_SCALE_AND_SHIFT,
    momentum_weighs_the_old=True,
    difference=Text(
        "`momentum` weighs the old statistics: PyTorch's 0.1 is 0.9 here.",
        "`momentum` 是旧统计量的权重：PyTorch 的 0.1 在此是 0.9。",
    ),
)
_INSTANCE_NORM = _MINT_BATCH_NORM._replace(kind=Kind.INSTANCE_NORM, weights=_SCALE_AND_SHIFT)
_GROUP_NORM = Traits(
    Kind.GROUP_NORM,
    takes="num_channels",
    parts="num_groups",
    affine="affine",
    weights=_SCALE_AND_SHIFT,
)
_LAYER_NORM = Traits(
    Kind.LAYER_NORM,
    takes="normalized_shape",
    weights=_SCALE_AND_SHIFT,
    primitive="layer_norm",
    difference=Text(
        "The shape must be a tuple or a list, and `epsilon` is 1e-7, not 1e-5. Several axes also "
        "need `begin_norm_axis` and `begin_params_axis`.",
        "形状必须是元组或列表，`epsilon` 是 1e-7 而不是 1e-5。对多个轴归一化时还需要设置 "
        "`begin_norm_axis` 和 `begin_params_axis`。",
    ),
)
_MINT_LAYER_NORM = Traits(
    Kind.LAYER_NORM,
    takes="normalized_shape",
    bias="bias",
    affine="elementwise_affine",
    weights=_AFFINE,
)

_RECURRENT = Traits(Kind.RECURRENT, takes="input_size", gives="hidden_size", bias="has_bias")
_STEP = _RECURRENT._replace(kind=Kind.RECURRENT_STEP)
_ATTENTION = Traits(Kind.ATTENTION, takes="embed_dim", parts="num_heads", bias="has_bias")
_TRANSFORMER_LAYER = Traits(Kind.TRANSFORMER_LAYER, takes="d_model", parts="nhead")

_DROPOUT = Traits(Kind.DROPOUT)
_KEEPING_DROPOUT = _DROPOUT._replace(
    first_is_keep_prob=True,
    difference=Text(
        "The first argument is the share that is kept, not the one that is dropped.",
        "第一个参数是保留的比例，而不是丢弃的比例。",
    ),
)

_PLAIN_ACTIVATIONS = (
    "Softmax LogSoftmax ReLU ReLU6 SiLU Tanh Hardtanh ELU Sigmoid Softsign HSwish HSigmoid "
    "LogSigmoid Mish"
)
_GELU = Text("The default is the tanh approximation.", "默认使用 tanh 近似。")
_LEAKY_RELU = Text("The default slope is 0.2, not 0.01.", "默认斜率是 0.2，而不是 0.01。")
_CELL = Text(
    "Write `construct`, not `forward`. A new Cell is not training until `set_train()`.",
    "应实现 `construct`，而不是 `forward`。新建的 Cell 在 `set_train()` 之前不处于训练状态。",
)
_SOFTMAX_CROSS_ENTROPY = Text(
    "Unlike `CrossEntropyLoss`, by default it takes one-hot labels and does not reduce.",
    "与 `CrossEntropyLoss` 不同，默认接受 one-hot 标签，且不做归约。",
)
_ADAM_WEIGHT_DECAY = Text(
    "`eps` is 1e-6 and `weight_decay` 0, where `AdamW` has 1e-8 and 0.01.",
    "`eps` 是 1e-6，`weight_decay` 是 0；`AdamW` 分别是 1e-8 和 0.01。",
)

RECORDS: Declared = [
    *named("nn", "Dense", _DENSE),
    *named("nn", "DenseBnAct", _DENSE._replace(weights=(), difference=None)),
    *named("nn", "Linear", _LINEAR),
    *named("nn", "Embedding", _EMBEDDING),
    *named("mint.nn", "Embedding", _MINT_EMBEDDING),
    # Normalisation
    *ranked("nn.BatchNorm{}d", _BATCH_NORM),
    *named("nn", "SyncBatchNorm", _BATCH_NORM),
    *ranked("mint.nn.BatchNorm{}d", _MINT_BATCH_NORM),
    *named("mint.nn", "SyncBatchNorm", _MINT_BATCH_NORM),
    *ranked("nn.InstanceNorm{}d", _INSTANCE_NORM),
    *named("nn", "GroupNorm", _GROUP_NORM),
    *named("mint.nn", "GroupNorm", _GROUP_NORM._replace(weights=_AFFINE)),
    *named("nn", "LayerNorm", _LAYER_NORM),
    *named("mint.nn", "LayerNorm", _MINT_LAYER_NORM),
    # Sequences
    *named("nn", "RNN", _RECURRENT._replace(gates=1)),
    *named("nn", "GRU", _RECURRENT._replace(gates=3)),
    *named("nn", "LSTM", _RECURRENT._replace(gates=4, states=2)),
    *named("nn", "RNNCell", _STEP._replace(gates=1)),
    *named("nn", "GRUCell", _STEP._replace(gates=3)),
    *named("nn", "LSTMCell", _STEP._replace(gates=4, states=2)),
    *named("nn", "MultiheadAttention", _ATTENTION),
    *named("nn", "TransformerEncoderLayer", _TRANSFORMER_LAYER),
    *named("nn", "TransformerDecoderLayer", _TRANSFORMER_LAYER._replace(attends_to_memory=True)),
    *named("nn", "TransformerEncoder", Traits(Kind.TRANSFORMER_STACK)),
    *named("nn", "TransformerDecoder", Traits(Kind.TRANSFORMER_STACK, attends_to_memory=True)),
    # Dropout
    *named("nn ops", "Dropout", _KEEPING_DROPOUT),
    *named("nn", "Dropout1d Dropout2d Dropout3d DropoutExt Dropout2dExt", _DROPOUT),
    *named("ops", "Dropout2D Dropout3D DropoutDoMask DropoutGenMask dropout1d dropout3d", _DROPOUT),
    *named("mint.nn", "Dropout Dropout2d", _DROPOUT),
    *named("ops mint.nn.functional", "dropout dropout2d", _DROPOUT),
    # Activations
    *((f"mindspore.nn.{n}", Traits(activation=n.lower())) for n in _PLAIN_ACTIVATIONS.split()),
    *named("nn", "FastGelu", Traits(activation="fast_gelu")),
    *named("nn", "GELU", Traits(activation="gelu", difference=_GELU)),
    *named("nn", "LeakyReLU", Traits(activation="leakyrelu", difference=_LEAKY_RELU)),
    *named("nn", "PReLU", Traits(Kind.PRELU, takes="channel", activation="prelu")),
    *named("mint.nn", "PReLU", Traits(Kind.PRELU, takes="num_parameters")),
    # Other Cells
    *named("nn", "Cell", Traits(difference=_CELL)),
    *named("nn", "SoftmaxCrossEntropyWithLogits", Traits(difference=_SOFTMAX_CROSS_ENTROPY)),
    *named("nn", "AdamWeightDecay", Traits(difference=_ADAM_WEIGHT_DECAY)),
]
