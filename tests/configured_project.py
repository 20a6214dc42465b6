"""A project in the layout of MindSpore's model zoo."""

LOADER = """
    import argparse, ast, os
    import yaml


    class Config:
        def __init__(self, entries):
            for key, value in entries.items():
                if isinstance(value, (list, tuple)):
                    value = [Config(each) if isinstance(each, dict) else each for each in value]
                setattr(self, key, Config(value) if isinstance(value, dict) else value)


    def load():
        first = argparse.ArgumentParser(add_help=False)
        here = os.path.dirname(os.path.abspath(__file__))
        first.add_argument("--config_path", default=os.path.join(here, "../default_config.yaml"))
        known, _ = first.parse_known_args()
        with open(known.config_path) as file:
            values, helps = [each for each in yaml.load_all(file.read(), Loader=yaml.FullLoader)]
        parser = argparse.ArgumentParser(parents=[first])
        for key in values:
            if not isinstance(values[key], (list, dict)):
                kind = ast.literal_eval if isinstance(values[key], bool) else type(values[key])
                parser.add_argument("--" + key, type=kind, default=values[key], help=helps.get(key))
        given = vars(parser.parse_args())
        for key in given:
            values[key] = given[key]
        return Config(values)


    config = load()
    """

YAML = """\
# 训练配置
batch_size: 4
image_size: 32
num_classes: 10
channels: 3
pad_mode: valid
lr: 1.0e-2
resume:
head:
  width: 120
---
batch_size: samples in a step
"""

TRAIN = """
    import logging
    from mindspore import nn, ops
    from model_utils.config import config

    logging.getLogger().info(config)
    net = nn.SequentialCell(
        nn.Conv2d(config.channels, 6, 5, pad_mode=config.pad_mode),
        nn.MaxPool2d(2, 2),
        nn.Flatten(),
        nn.Dense(6 * 14 * 14, config.head.width),
        nn.Dense(120, config.num_classes),
    )
    optimizer = nn.Momentum(net.trainable_params(), config.lr, 0.9)
    side = config.image_size
    logits = net(ops.ones((config.batch_size, 3, side, side)))
    print(nn.BCEWithLogitsLoss()(logits, ops.ones((config.batch_size, 10))))
    """


def project(old="", new=""):
    """With one change to its YAML."""
    assert old in YAML
    return {
        "pyproject.toml": "",
        "default_config.yaml": YAML.replace(old, new, 1),
        "model_utils/config.py": LOADER,
        "train.py": TRAIN,
    }
