"""MindSpore's optimizers, callbacks and metrics, and what faulty training code does.

Every entry was run on CPU, on 2.0 and 2.10. Pairs are (graph mode, PyNative).
"""

from __future__ import annotations

from msls.knowledge.behaviours import FINE, RAISES, WRONG
from msls.knowledge.effects import Behaviour


def _within(home: str, names: str) -> tuple[str, ...]:
    return tuple(f"{home}.{name}" for name in names.split())


MODEL = "mindspore.Model"
WITH_LOSS = "mindspore.nn.WithLossCell"
WITH_EVAL = "mindspore.nn.WithEvalCell"
TRAIN_STEP = "mindspore.nn.TrainOneStepCell"
SCALED_TRAIN_STEP = "mindspore.nn.TrainOneStepWithLossScaleCell"

# Optimizers come in two families, each with schedules of its own.
OPTIMIZER = "mindspore.nn.Optimizer"
TORCH_LIKE_OPTIMIZER = "mindspore.experimental.optim.Optimizer"
OPTIMIZERS = _within(
    "mindspore.nn",
    "ASGD AdaFactor AdaMax Adadelta Adagrad Adam AdamOffload AdamWeightDecay FTRL Lamb LazyAdam "
    "Momentum Optimizer ProximalAdagrad RMSProp Rprop SGD",
)
TORCH_LIKE_OPTIMIZERS = (
    *_within(
        "mindspore.experimental.optim",
        "ASGD Adadelta Adagrad Adam AdamW Adamax NAdam Optimizer RAdam RMSprop Rprop SGD",
    ),
    *_within("mindspore.mint.optim", "Adam AdamW FusedAdamW SGD"),
)
# Their step grows with the gradient, so a wrong loss scale changes it.
SCALE_SENSITIVE = _within("mindspore.nn", "SGD Momentum")
GROUP_KEYS = ("params", "lr", "weight_decay", "order_params", "grad_centralization")

SCHEDULE = "mindspore.nn.learning_rate_schedule.LearningRateSchedule"
SCHEDULERS = _within(
    "mindspore.experimental.optim.lr_scheduler",
    "ConstantLR CosineAnnealingLR CosineAnnealingWarmRestarts CyclicLR ExponentialLR LRScheduler "
    "LambdaLR LinearLR MultiStepLR MultiplicativeLR PolynomialLR ReduceLROnPlateau SequentialLR "
    "StepLR",
)
PIECEWISE_RATES = "mindspore.nn.piecewise_constant_lr"
# Functions that list a rate for each step, and the place of their `total_step`.
RATE_LISTS = {
    "mindspore.nn.cosine_decay_lr": 2,
    "mindspore.nn.exponential_decay_lr": 2,
    "mindspore.nn.inverse_decay_lr": 2,
    "mindspore.nn.natural_exp_decay_lr": 2,
    "mindspore.nn.polynomial_decay_lr": 2,
    "mindspore.nn.warmup_lr": 1,
}
NORM_CLIPS = _within("mindspore.ops", "clip_by_global_norm clip_by_norm")

FIXED_LOSS_SCALE = "mindspore.FixedLossScaleManager"
DYNAMIC_LOSS_SCALE = "mindspore.DynamicLossScaleManager"
PRECISION_LEVELS = ("O0", "O1", "O2", "O3", "auto")
# Where each of these takes a level.
TAKE_A_LEVEL = {
    MODEL: (6, "amp_level"),
    "mindspore.amp.auto_mixed_precision": (1, "amp_level"),
    "mindspore.build_train_network": (3, "level"),
}
LOSS_SCALERS = _within("mindspore.amp", "DynamicLossScaler StaticLossScaler")
MODEL_KEYWORDS = ("loss_scale_manager", "keep_batchnorm_fp32", "boost_config_dict", "acc_level")

METRIC = "mindspore.Metric"
METRICS = _within(
    "mindspore",
    "Accuracy F1 Fbeta Loss MAE MSE Precision Recall Top1CategoricalAccuracy "
    "Top5CategoricalAccuracy TopKCategoricalAccuracy",
)
METRIC_NAMES = tuple(
    "F1 acc accuracy auc bleu_score confusion_matrix confusion_matrix_metric cosine_similarity "
    "dice hausdorff_distance loss mae mean_surface_distance mse occlusion_sensitivity perplexity "
    "precision recall roc root_mean_square_distance top_1_accuracy top_5_accuracy topk".split()
)
# Of those, the ones that take the predictions and the labels.
PAIRWISE_METRIC_NAMES = (
    "F1 acc accuracy mae mse precision recall top_1_accuracy top_5_accuracy".split()
)

CALLBACK = "mindspore.Callback"
CHECKPOINT_CONFIG = "mindspore.CheckpointConfig"
MONITORS = _within("mindspore", "EarlyStopping ReduceLROnPlateau")
CALLBACKS = (
    *_within("mindspore", "Callback History LossMonitor ModelCheckpoint TimeMonitor"),
    *MONITORS,
)
# In the order in which they come. Each is also the old name of a hook, which `fit` refuses.
MOMENTS = ("begin", "epoch_begin", "step_begin", "step_end", "epoch_end", "end")
HOOKS = tuple(f"on_{phase}_{moment}" for phase in ("train", "eval") for moment in MOMENTS)

# The fields of `run_context.original_args()` in any release.
RUN_FIELDS = frozenset(
    "batch_num cur_epoch_num cur_step_num dataset_helper dataset_sink_mode device_number epoch_num "
    "eval_dataset_element eval_network eval_results initial_step is_arf last_save_ckpt_step "
    "last_triggered_step latest_ckpt_file list_callback loss_fn loss_scale_mananger metrics mode "
    "net_outputs network optimizer parallel_mode sink_size train_dataset train_dataset_element "
    "train_network valid_dataset".split()
)
_OF_EVALUATION = "eval_dataset_element eval_network eval_results metrics valid_dataset"
_OF_TRAINING = "cur_epoch_num epoch_num loss_fn optimizer train_dataset train_network"
# For `train` and `eval`: the first moment at which a field is there, or None if it never is.
LATE_RUN_FIELDS: dict[str, dict[str, str | None]] = {
    "train": {
        "cur_epoch_num": "epoch_begin",
        "net_outputs": "step_end",
        **dict.fromkeys(_OF_EVALUATION.split()),
    },
    "fit": {"cur_epoch_num": "epoch_begin", "net_outputs": "step_end"},
    "eval": {"net_outputs": "step_end", "metrics": "end", **dict.fromkeys(_OF_TRAINING.split())},
}

# The classes of the public data sets that these sources read, by source and column.
CLASS_COUNTS = {
    **{
        (f"{name}Dataset", "label"): 10
        for name in "Cifar10 FashionMnist KMnist Mnist STL10 SVHN Semeion USPS".split()
    },
    ("Cifar100Dataset", "coarse_label"): 20,
    ("Cifar100Dataset", "fine_label"): 100,
    ("Food101Dataset", "label"): 101,
}
IMAGENET_CLASSES = 1000
CLASS_LOSSES = (
    *_within("mindspore.nn", "CrossEntropyLoss.__call__ NLLLoss.__call__"),
    *_within("mindspore.mint.nn", "CrossEntropyLoss.__call__ NLLLoss.__call__"),
    *_within("mindspore.ops", "cross_entropy nll_loss"),
    "mindspore.nn.SoftmaxCrossEntropyWithLogits.__call__",
    "mindspore.ops.NLLLoss.__call__",
    "mindspore.ops.SparseSoftmaxCrossEntropyWithLogits.__call__",
)
ONE_HOT = ("mindspore.ops.OneHot.__call__", "mindspore.ops.one_hot")

PARALLEL_CHOICES = {
    "parallel_mode": (
        "stand_alone", "data_parallel", "hybrid_parallel", "semi_auto_parallel", "auto_parallel"
    ),
    "search_mode": ("dynamic_programming", "recursive_programming", "sharding_propagation"),
}  # fmt: skip

RATE_BEYOND_THE_LIST = Behaviour({"2.0": WRONG, "2.5": RAISES})
DATA_SET_OF_ANOTHER_MODEL = Behaviour({"2.0": FINE, "2.5": RAISES})
RANK_BEFORE_INIT = Behaviour({"2.0": RAISES, "2.6": WRONG})
