"""Real MindSpore agrees with what the snippets expect."""

from real_mindspore import OK
from snippets import each_snippet


def severities(snippet, release):
    return {each.severity for each in snippet.expected(release)} & {"error", "warning"}


@each_snippet(lambda s, release: s.runs_on(release) and "error" in severities(s, release))
def test_an_error_raises(snippet, release, real_mindspore, tmp_path):
    assert real_mindspore.run(snippet.copy_to(tmp_path), release, snippet.mode) != OK


@each_snippet(lambda s, release: s.runs_on(release) and not severities(s, release))
def test_a_clean_snippet_runs(snippet, release, real_mindspore, tmp_path):
    assert real_mindspore.run(snippet.copy_to(tmp_path), release, snippet.mode) == OK


@each_snippet(lambda s, release: s.runs_on(release) and s.is_repairable and severities(s, release))
def test_a_fixed_snippet_runs(snippet, release, real_mindspore, tmp_path):
    script = snippet.copy_to(tmp_path)
    snippet.check(tmp_path, release, "--fix", "--unsafe-fixes")
    assert real_mindspore.run(script, release, snippet.mode) == OK
