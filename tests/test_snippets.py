from snippets import describe, each_snippet
from support import serious


@each_snippet()
def test_findings_are_those_in_the_comments(snippet, release, tmp_path):
    snippet.copy_to(tmp_path)
    findings = snippet.check(tmp_path, release)
    expected = snippet.expected(release)

    def must_be_expected(finding):
        is_named = any(each.is_about(finding) for each in expected)
        return is_named or finding["severity"] != "information" or finding["code"] == "MS004"

    problems = [
        f"unexpected {describe(finding)}"
        for finding in filter(must_be_expected, findings)
        if not any(each.matches(finding) for each in expected)
    ] + [
        f"missing {each.path}:{each.line}: {each.severity} {each.code} {each.words}"
        for each in expected
        if each.severity != "silent" and not any(map(each.matches, findings))
    ]
    assert not problems, "\n".join(problems)


@each_snippet(lambda snippet, _: snippet.is_repairable)
def test_fixes_leave_nothing_to_report(snippet, release, tmp_path):
    snippet.copy_to(tmp_path)
    assert serious(snippet.check(tmp_path, release, "--fix", "--unsafe-fixes")) == []
