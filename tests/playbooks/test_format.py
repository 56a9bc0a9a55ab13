import json

import jsonschema
import pytest

from skill_lsp.packs.playbook import case_format
from skill_lsp.packs.playbook import format as playbook
from skill_lsp.packs.playbook.case_format import CASE_SHAPE
from skill_lsp.packs.playbook.reading import FIELDS
from skill_lsp.packs.playbook.samples import PATH, playbook_text
from skill_lsp.packs.playbook.versions import in_range, parse_range, parse_version
from support.playbooks import PLAYBOOK, case_path, edited, fixture_files
from support.workspaces import FIXTURES, REPOSITORY, Sandbox, check_json

CASE = case_path("implement")


def test_fixture_is_clean():
    assert check_json(FIXTURES / "playbooks") == []


def test_files_as_people_save_them_keep_their_digests():
    saved = {path: ("\ufeff" + text.replace("\n", "\r\n")).encode() for path, text in fixture_files().items()}
    assert Sandbox(saved, select="playbook").rules() == []


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format: 1", "format: 2", "upgrade skill-lsp"),
        ("stacks: [python, node]", "stacks: [python, node", "not valid YAML"),
        ("\n---\n\n# Fix", "\n\n# Fix", "no closing ---"),
        ("status: validated", "status: done", "must be one of draft"),
        ("version: 1.1.0\n  status", "version: new\n  status", "like 1.2.0"),
        ("- id: symptom\n      desc", "- desc", "has no id"),
        ("type: boolean", "type: boolean\n      default: maybe", "true or false"),
        ("{min: observe, default: implement, max: release}", "plan", "autonomy must be a map"),
        ("date: 2026-03-31", "date: yesterday", "2026-03-31"),
        ("{{/urgent}}", "", "{{#urgent}} has no {{/urgent}}"),
        ("{{#urgent}}", "", "closes no section"),
        ("{{/can.release}}", "{{/urgent}}", "while {{#can.release}} is open"),
        ("{{steps}}", "{{#urgent}}" * 5000, "nest deeper"),
    ],
    ids=lambda text: text[:20],
)
def test_malformed_playbook_gets_one_finding_and_its_cases_none(old, new, cause):
    [finding] = [
        each
        for each in Sandbox(edited(fixture_files(), PLAYBOOK, old, new)).findings()
        if each.severity != "hint"
    ]
    assert (finding.rule, finding.path) == ("PB010", PLAYBOOK) and cause in finding.message


def test_malformed_command_playbook_gets_one_finding():
    path = ".claude/commands/audit-logging.md"
    assert Sandbox(edited(fixture_files(), path, "{max: observe}", "{max: observe")).loud() == [
        ("PB010", path)
    ]


@pytest.mark.parametrize("text", ["", "---\nplaybook:\n  kind: bugfix\n---\n"])
def test_playbook_with_no_body_gets_one_finding(text):
    assert len(Sandbox({PATH: text}).loud()) == 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format: 1\n", "", "no format"),
        ("format: 1", "format: 7\nnovelty: 1", "upgrade skill-lsp"),
        ("id: implement", "id: [implement", "not valid YAML"),
        ("prohibit:", "prohibited:", "did you mean prohibit?"),
        ("prohibit:", "expect:", "given twice"),
        ('"^1.1"', "recent", "must be a range"),
        ("../fix-bug", "../gone", "does not exist"),
        ("../fix-bug", "../../../outside", "does not exist"),
        ("../fix-bug.playbook.md", "../shared/report.md", "is not a playbook"),
        ("autonomy: implement", "autonomy: full", "must be one of"),
        ("secrets: 3", "secrets: 0", "above 0"),
        ("[pytest -q]", '[""]', "is empty"),
    ],
)
def test_malformed_case_gets_one_finding(old, new, cause):
    [finding] = Sandbox(edited(fixture_files(), CASE, old, new)).findings()
    assert (finding.rule, finding.path) == ("EV001", CASE) and cause in finding.message


def test_short_forms_and_a_loose_description_are_read():
    text = (
        "---\ndescription: Use when: tidy\nversion: 1.0\nstatus: reviewed\ninputs:\n  folder: {default: src}\n"
        "changelog:\n  1.0.0: First.\n---\n{{folder}}\n"
    )
    assert Sandbox({PATH: text}, select="PB005,PB006,PB007,PB008,PB010,PB011").rules() == []


def test_somebody_elses_playbook_key_turns_nothing_on():
    assert (
        Sandbox({".claude/commands/a.md": "---\nplaybook: deploy.yml\n---\n# A\n\n{{host}}\n"}).loud() == []
    )


def test_braces_of_other_languages_are_no_variables():
    body = "`${{ github.ref }}` `style={{a: 1}}` `{{.Id}}` \\{{literal}}"
    assert Sandbox({PATH: playbook_text(body)}, select="PB007,PB010").rules() == []


@pytest.mark.parametrize("ending", ["<!-- Left to do:", "```sh\nmake"])
def test_no_section_is_added_inside_an_open_comment_or_fence(ending):
    text = playbook_text(f"# Tidy\n\nRun the linter.\n\n{ending}")
    sandbox = Sandbox({PATH: text}, select="PB001")
    sandbox.fix(unsafe=True)
    assert (sandbox.texts(), sandbox.rules()) == ({PATH: text}, ["PB001"])


def test_fix_of_a_section_changes_both_tags():
    sandbox = Sandbox({PATH: playbook_text("{{#urgnt}}Hurry.{{/urgnt}}", "inputs: [urgent]")})
    sandbox.fix(unsafe=True, rule="PB007")
    assert "{{#urgent}}Hurry.{{/urgent}}" in sandbox.texts()[PATH]


@pytest.mark.parametrize(
    ("scope", "protected", "flagged"),
    [
        ("src/**", "src/keys/a.pem", ["src/keys/a.pem"]),
        ("src/auth/login.py", "src/auth", ["src/auth/login.py"]),
        ("src", "./src/", ["./src/"]),
        (".", ".env", [".env"]),
        ("src", "docs/src", []),
        ("src/*.py", "src/schema.sql", []),
        ("src", "src-old", []),
        ("src", '"*.lock"', []),
    ],
)
def test_protected_against_scope(scope, protected, flagged):
    sandbox = Sandbox(
        {PATH: playbook_text("Tidy.", f"scope: [{scope}]\nprotected: [{protected}]")}, select="SA002"
    )
    assert [sandbox.flagged(finding) for finding in sandbox.findings()] == flagged


@pytest.mark.parametrize(
    ("versions", "inside", "outside"),
    [(">= 1.2, <2", "1.10.0", "2.0.0"), ("^1.2", "1.9.1", "1.1.9"), ("^0.2.1", "0.2.5", "0.3.0"),
     ("~1.2.3", "1.2.9", "1.3.0"), ("1.x", "1.4.0", "2.0.0"), ("1.2.0", "v1.2", "1.2.1"), (">1.2", "1.3.0", "1.2.5")],
)  # fmt: skip
def test_version_ranges(versions, inside, outside):
    assert in_range(parse_version(inside), parse_range(versions))
    assert not in_range(parse_version(outside), parse_range(versions))


def schema(name):
    return json.loads((REPOSITORY / "schemas" / f"{name}.schema.json").read_text())


def test_schemas_accept_the_fixture_and_have_the_readers_keys():
    view = Sandbox(fixture_files()).view
    jsonschema.validate(view.document(PLAYBOOK).fields.plain(), schema("playbook"))
    for path in view.files_under("playbooks/cases"):
        jsonschema.validate(view.document(path).data.root.plain(), schema("playbook-case"))
    fields, case = (
        schema("playbook")["properties"]["playbook"]["properties"],
        schema("playbook-case")["properties"],
    )
    assert (tuple(fields), tuple(case)) == (tuple(FIELDS), tuple(CASE_SHAPE.fields))
    entries = {
        "inputs": tuple(FIELDS["inputs"].each.fields),
        "steps": tuple(FIELDS["steps"].each.fields),
        "changelog": tuple(FIELDS["changelog"].each.fields),
        "evidence": tuple(FIELDS["evidence"].each.fields),
    }
    assert {key: tuple(fields[key]["items"]["anyOf"][1]["properties"]) for key in entries} == entries
    parts = {
        "expect": tuple(CASE_SHAPE.fields["expect"].fields),
        "profile": playbook.PROFILE_KEYS,
        "weights": case_format.PROPERTIES,
    }
    assert {key: tuple(case[key]["properties"]) for key in parts} == parts
