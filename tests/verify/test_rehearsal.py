"""`msls --verify SCRIPT --steps N -- ARGUMENT...`."""

import re
import textwrap

import pytest

from support import run_here, write_files
from verify.helpers import code, contents, found, marked_line

SETUP = code("""
    import os
    import mindspore.dataset as ds
    from mindspore.train import Callback, CheckpointConfig, Model, ModelCheckpoint

    X = np.random.rand(200, 4).astype(np.float32)
    Y = X.sum(1, keepdims=True)
    data = ds.NumpySlicesDataset({"x": X, "y": Y}, shuffle=False).batch(4)
    net = nn.Dense(4, 1)
    loss_fn = nn.MSELoss()
    optimizer = nn.SGD(net.trainable_params(), 0.01)
    grad_fn = ms.value_and_grad(lambda x, y: loss_fn(net(x), y), None, optimizer.parameters)

    def step(x, y):
        loss, grads = grad_fn(x, y)
        optimizer(grads)
        return loss

    x, y = Tensor(X[:4]), Tensor(Y[:4])
""").replace(
    "grad_fn = ms.value_and_grad(lambda x, y: loss_fn(net(x), y)",
    """\
def forward(x, y):
    return loss_fn(net(x), y)

grad_fn = ms.value_and_grad(forward""",
)


@pytest.fixture
def rehearse(verify):
    def run(text, *options, **files):
        script = SETUP + textwrap.dedent(text)
        files = {"net.py": script, **{f"{name}.py": each for name, each in files.items()}}
        return {**verify(files, "net.py", "--steps", "2", *options), "script": script}

    return run


def said(result):
    """What the script printed after a `>`."""
    return re.findall(r"(?m)^> (.*)", result["log"])


def cuts(result):
    return {(cut["unit"], cut["ran"], cut["total"]) for cut in result["rehearsal"]["cuts"]}


def never_ran(result):
    lines = result["script"].splitlines()
    ranges = (each for each in result["rehearsal"]["never_ran"] if each["path"] == "net.py")
    return [line.strip() for each in ranges for line in lines[each["line"] - 1 : each["end_line"]]]


@pytest.mark.parametrize("mode", ["graph", "pynative"])
def test_model_train_fit_and_eval_reach_a_typo_after_them(rehearse, release, project, mode):
    result = rehearse(
        """
        class Watch(Callback):
            def on_train_epoch_end(self, context):
                state = context.original_args()
                print(">", state.cur_epoch_num, state.epoch_num, state.cur_step_num)

        model = Model(net, loss_fn, optimizer, metrics={"mae"})
        saver = ModelCheckpoint("net", "out", CheckpointConfig(save_checkpoint_steps=50))
        model.train(300, data, [Watch(), saver], dataset_sink_mode=True, sink_size=50)
        ms.load_checkpoint("out/net-300_50.ckpt", net)
        model.fit(epoch=40, train_dataset=data, valid_dataset=data, callbacks=Watch())
        scores = model.eval(data)
        assert scores["mae"] < 1e-6
        print(">", sum(1 for _ in data))
        print(scores["mea"])  # here
        print("the end")
        """,
        *("--mode", mode),
    )
    assert found(result) == [("MS901", "error", marked_line(result["script"]))]
    assert said(result) == [
        "1 300 2",
        "200 300 4",
        "300 300 6",
        "1 40 2",
        "20 40 4",
        "40 40 6",
        "2",
    ]
    assert cuts(result) == {("batches", 2, 50), ("epochs", 3, 300), ("epochs", 3, 40)}
    assert never_ran(result)[-1] == 'print("the end")'
    assert len(result["rehearsal"]["waived"]) == 1
    assert list(contents(project)) == [project / "net.py"]


@pytest.mark.parametrize(
    "way",
    [
        "",
        "step = ms.jit(step)",
        "ms.set_context(mode=0); "
        "step = nn.TrainOneStepCell(nn.WithLossCell(net, loss_fn), optimizer)",
    ],
)
def test_written_loops_are_cut_and_others_are_not(rehearse, release, way):
    result = rehearse(
        f"""
        import engine
        {way}
        layers = [nn.Dense(4, 4) for _ in range(6)]
        for _ in range(6):
            layers.append(nn.Dense(4, 4))
            layers[-1](x)
        rates, made = [], []
        for i in range(1000):
            rates.append(0.1 / (i + 1))
        for i in range(7):
            made.append(net(x))
        print(">", len(layers), len(rates), len(made))

        batches = data.create_tuple_iterator(num_epochs=95)
        for epoch in range(95):
            print(">", epoch, engine.one_epoch(step, batches))
            if (epoch + 1) % 10 == 0:
                print("> saved")
            if epoch > 1000:
                print("never")
        else:
            print("> else")

        count = 0
        while count < 10**6:
            for start in range(0, 200, 4):
                step(Tensor(X[start : start + 4]), Tensor(Y[start : start + 4]))
                count += 1
        print(">", count)

        endless = data.repeat().create_tuple_iterator()
        for count in range(1, 10**6 + 1):
            step(*next(endless))
        print(">", count)
        """,
        engine="def one_epoch(step, batches):\n"
        "    for count, (x, y) in enumerate(batches, 1):\n"
        "        step(x, y)\n"
        "    return count\n",
    )
    assert result["status"] == "passed"
    assert said(result) == [
        "12 1000 7",
        "0 2",
        "1 2",
        "9 2",
        "saved",
        "94 2",
        "else",
        "6",
        "1000000",
    ]
    assert cuts(result) >= {("epochs", 4, 95), ("steps", 2, 50), ("steps", 3, 10**6)}
    assert {cut["path"] for cut in result["rehearsal"]["cuts"]} == {"net.py", "engine.py"}
    unused = ["return loss_fn(net(x), y)", "loss, grads = grad_fn(x, y)", "optimizer(grads)"]
    unused = [*unused, "return loss"] if "TrainOneStepCell" in way else []
    assert never_ran(result) == [*unused, 'print("never")']


def test_progress_bars_generators_and_loaders_of_the_users_own(rehearse):
    bar = """
        class tqdm:
            def __init__(self, iterable, disable):
                self.iterable = iterable

            def __iter__(self):
                for item in self.iterable:
                    yield item

        def trange(count, disable):
            return tqdm(range(count), disable)
    """
    script = """
        from tqdm import tqdm, trange

        def cycle():
            while True:
                for batch in data:
                    yield batch

        loader = [(x, y)] * 500
        for epoch in trange(50, disable=True):
            for phase in ("train", "again", "more", "test"):
                for i, batch in enumerate(tqdm(loader, disable=True)):
                    step(*batch) if phase != "test" else net(batch[0])
            print(">", epoch, phase, i)
        for i, batch in enumerate(cycle()):
            step(*batch)
        print(">", i)
    """
    result = rehearse(script, tqdm=textwrap.dedent(bar))
    assert said(result) == ["0 test 1", "1 test 1", "49 test 1", "1"]


def test_weights_that_are_updated_by_hand(rehearse, release):
    result = rehearse("""
        w = ms.Parameter(Tensor(1.0), "w")
        slope = ms.grad(lambda x: (w * x).sum(), None, (w,))
        for step in range(10**6):
            w.set_data(w - 0.1 * slope(x)[0])
        for _ in range(10**6):
            for weight, gradient in zip(optimizer.parameters, grad_fn(x, y)[1]):
                ops.assign_sub(weight, 0.1 * gradient)
        shards = []
        for shard in range(6):
            shards.append([row for row in ds.NumpySlicesDataset([shard])])
        print(">", len(shards))
    """)
    assert (result["findings"], said(result)) == ([], ["6"])
    assert [cut["ran"] for cut in result["rehearsal"]["cuts"]] == [3, 3]


TRAINING = """
losses, history, best = [], {}, None
done = 0
for epoch in range(300):
    for i, batch in enumerate(data):
        losses.append(float(step(*batch).asnumpy()))
        done += 1
        if i == 40:
            late = best = history["late"] = losses[-1]
            ms.save_checkpoint(net, "best.ckpt")
    ms.save_checkpoint(net, f"net-{epoch}_{i}.ckpt")
"""


@pytest.mark.parametrize(
    "line",
    [
        'ms.load_checkpoint("net-299_49.ckpt")',
        'ms.load_checkpoint("best.ckpt")',
        "print(losses[1000])",
        "print(late)",
        """print([name for name in os.listdir() if name.startswith("best")][0])""",
        'print(history["late"])',
        "print(best + 1)",
        "print(1 / (done // 100))",
        "np.array(losses).reshape(300, 50)",
    ],
)
def test_a_failure_that_the_cuts_cause_is_not_the_users(rehearse, line):
    result = rehearse(f"{TRAINING}{line}  # here\n")
    assert (result["status"], result["findings"]) == ("unavailable", [])
    assert result["rehearsal"]["stopped_at"]["line"] == marked_line(result["script"])


@pytest.mark.parametrize(
    "line",
    [
        'ms.load_checkpoint("bset.ckpt")',
        "print(loses[-1])",
        "print(X.shape[2])",
        'print(history["lat"])',
        "losses.apend(1)",
        "ops.add(x, x); net(Tensor(X[:4, :3]))",
        "assert net(x).shape == (4, 2)",
        "assert np.allclose(net(x).asnumpy(), net(x + 1).asnumpy())",
        'open("results/out.txt", "w")',
    ],
)
def test_a_real_fault_is_found_behind_checks_that_need_full_training(rehearse, line):
    checks = "assert len(losses) == 15000\nif losses[-1] > 1e-9:\n    raise SystemExit('poor')\n"
    result = rehearse(f"{TRAINING}{checks}{line}  # here\n")
    assert found(result) == [("MS901", "error", marked_line(result["script"]))]
    assert len(result["rehearsal"]["waived"]) == 2


def test_code_that_counts_on_consecutive_epochs_gets_them(rehearse):
    result = rehearse("""
        means = []
        for epoch in range(300):
            for batch in data:
                loss = step(*batch)
            means.append(loss)
            print(">", epoch, means[epoch].shape)
    """)
    assert (result["status"], said(result)) == ("passed", ["0 ()", "1 ()", "2 ()"])


ARGUMENTS = """\
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("--epochs", type=int, required=True)
parser.add_argument("--format")
print(">", vars(parser.parse_args()))
"""


def test_arguments_come_from_the_command_or_a_setting(verify):
    result = verify(ARGUMENTS)
    assert (result["status"], result["findings"]) == ("unavailable", [])
    assert "required: --epochs" in result["reason"]
    setting = {"msls.toml": """script-arguments = { "net.py" = "--epochs 1 --format 'a b'" }"""}
    assert said(verify(setting)) == ["{'epochs': 1, 'format': 'a b'}"]
    result = verify({}, "net.py", "--", "--epochs", "3", "--format", "$x")
    assert (said(result), result["rehearsal"]) == (["{'epochs': 3, 'format': '$x'}"], None)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--verify net.py --steps 0", "positive"),
        ("--check --steps 2", "needs --verify"),
        ("--verify net.py::Net --steps 2", "for a script"),
        ("--verify net.py::Net -- 1", "for a script"),
    ],
)
def test_a_bad_request_is_refused(project, words, message):
    write_files(project, {"net.py": ""})
    done = run_here(*words.split(), cwd=project)
    assert (done.returncode, message in done.stderr) == (2, True)


def test_a_fix_in_a_training_script_is_proven_by_a_rehearsal(verify, project):
    text = SETUP + TRAINING.replace("300", "10**6") + "nn.LayerNorm(4)\n"
    result = verify(text, "net.py", "--fix")
    assert [fix["applied"] for fix in result["fixes"]] == [True]
    assert (project / "net.py").read_text() == text.replace("Norm(4)", "Norm((4,))")
