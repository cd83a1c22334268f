import json
import signal
import subprocess
import sys

import pytest

RUN = "train src tgt --base base --max-steps 20 --batch-size 10 --learning-rate 1e-2 -j1".split()


@pytest.fixture(autouse=True)
def files(tiny, family, tokenizer, pairs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = tiny(**{"dropout_rate" if family == "t5" else "dropout": 0.2})
    model.generation_config.update(min_length=4)
    model.save_pretrained("base")
    tokenizer.save_pretrained("base")
    for name, texts in zip(("src", "tgt"), zip(*pairs, ("NASA", "NASA"), strict=True), strict=True):
        (tmp_path / name).write_text("\n".join(texts) + "\n")


@pytest.fixture
def stopped(mwe, monkeypatch):
    """Runs a command that saves each of its steps, and fails after the given one."""
    from mwe_align import InputError
    from mwe_align.hf import checkpoints, fine_tuning

    def run(step, *arguments):
        def stop(self, args, state, control, **_):
            if state.global_step == step:
                raise InputError("the power failed")

        with monkeypatch.context() as patch:
            patch.setattr(checkpoints, "_WORK_PER_SAVE", 0)
            patch.setattr(fine_tuning._Reporter, "on_step_begin", stop)
            assert "the power failed" in mwe(*arguments, code=1).stderr

    return run


def saved(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("options", "stops"),
    [
        ("", [3, 7, 9, 19]),  # a pass has seven batches
        ("--no-copy --gradient-accumulation 2 --weight-decay 0.1", [4, 10]),
        ("--lora --validation src --validation tgt --max-target-length 8", [9]),
    ],
)
def test_a_resumed_run_saves_the_bytes_of_an_unbroken_one(mwe, stopped, tmp_path, options, stops):
    mwe(*RUN, *options.split(), "-o", "whole")
    for step in stops:
        stopped(step, *RUN, *options.split(), "-o", "broken", "--resume")
        assert not (tmp_path / "broken").exists()
    log = mwe(*RUN, *options.split(), "-o", "broken", "--resume").stderr
    assert f"resuming after step {stops[-1]} of 20" in log and f"step {stops[-1]} of 20:" not in log
    assert saved(tmp_path / "broken") == saved(tmp_path / "whole")
    assert not list(tmp_path.glob("*.checkpoint"))


@pytest.mark.parametrize("family", ["bart"], scope="session")
def test_a_decoder_only_run_resumes_after_its_process_is_killed(mwe, tiny_decoder, tmp_path):
    (tmp_path / "base/model.safetensors").unlink()
    tiny_decoder("gpt2").save_pretrained("base")
    command = [*RUN, "--max-steps", "200"]
    with subprocess.Popen(
        [sys.executable, "-m", "mwe_align", *command, "-o", "broken"], stderr=subprocess.PIPE, text=True
    ) as process:
        next(line for line in process.stderr if "step 10 of" in line)
        process.send_signal(signal.SIGKILL)
    assert "resuming after step" in mwe(*command, "-o", "broken", "--resume").stderr
    mwe(*command, "-o", "whole")
    assert saved(tmp_path / "broken") == saved(tmp_path / "whole")


def test_a_checkpoint_serves_only_its_own_run(mwe, stopped, tiny, tmp_path):
    def refusal(*options):
        return mwe(*RUN, "-o", "model", *options, code=1).stderr.splitlines()[-1]

    stopped(5, *RUN, "-o", "model")
    checkpoint = tmp_path / "model.checkpoint"
    content = checkpoint.read_bytes()
    assert "add --resume" in refusal()
    assert "differs in --seed" in refusal("--resume", "--seed", 1)
    assert "differs in --min-span" in refusal("--resume", "--min-span", 2)
    (tmp_path / "tgt").write_text((tmp_path / "tgt").read_text().replace("NASA", "Orion", 1))
    assert "differs in the pairs" in refusal("--resume")
    other = tiny()
    other.get_input_embeddings().weight.data += 1
    other.save_pretrained("base")
    assert "differs in --base" in refusal("--resume")
    assert checkpoint.read_bytes() == content
    checkpoint.write_bytes(content.replace(b'"format_version":"1"', b'"format_version":"2"'))
    assert "upgrade mwe-align" in refusal("--resume")
    checkpoint.write_bytes(content[:-9])
    assert "is no whole checkpoint" in refusal("--resume")


def test_other_threads_get_a_notice(mwe, stopped):
    stopped(18, *RUN, "-o", "model", "-j2")
    assert "that run had --jobs 2" in mwe(*RUN, "-o", "model", "--resume").stderr


def test_a_run_that_diverges_leaves_no_checkpoint(mwe, tmp_path):
    log = mwe(*RUN, "-o", "model", "--learning-rate", 1e30, code=1).stderr
    assert "checkpoints go to" in log and "lower --learning-rate" in log
    assert {path.name for path in tmp_path.iterdir()} == {"base", "src", "tgt"}


def test_a_checkpoint_that_cannot_be_written_stops_no_run(mwe, monkeypatch, tmp_path):
    def fail(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr("mwe_align.hf.checkpoints.save_file", fail)
    assert "cannot write this checkpoint" in mwe(*RUN, "-o", "model").stderr
    assert json.loads((tmp_path / "model/config.json").read_text())["biocopy"]
