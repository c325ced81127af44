"""A run as one zip, and zips that must be refused."""
import os
import random
import shutil
import struct
import warnings
import zipfile

import pytest
from harness import BUILD, FIXTURES, gate, manifest
from windows import windows_path

STORED = FIXTURES / "runs/v1"


def copies(project):
    return [path for path in project.base.glob("home/unpacked/*") if path.is_dir()]


def pack(project, extra=(), name="run.zip", prefix="run/", leave_out=()):
    with zipfile.ZipFile(project.dir / name, "w", zipfile.ZIP_DEFLATED) as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for path in STORED.iterdir():
            if path.name not in leave_out:
                archive.writestr(prefix + path.name, path.read_bytes())
        for entry, content in extra:
            archive.writestr(entry, content)
    return project.dir / name


def refusal(project, name="run.zip"):
    said = project.call("status", name, status=2).stderr.decode()
    assert name in said and not copies(project)
    return said


def test_an_export_stands_for_the_run_in_every_command(project, terminal):
    project.write("bad.c", "int main(void) { return missing; }\n")
    project.write("build.ninja", manifest(("noise", "seq 400000"), ("bad.o", "cc -c bad.c", "noise")))
    project.watch("ninja", status=1)
    commands = [("steps", "--json"), ("log",), ("log", "--step", "bad.o"), ("explain", "--json"), ("trace",)]
    expected = [project.call(*command).stdout for command in commands]
    run = project.status()["id"]
    assert b"are removed" in project.call("export", "-o", "run.zip").stderr
    shutil.rmtree(project.base / "home")
    assert [project.call(*command, "run.zip").stdout for command in commands] == expected
    assert b"missing" in project.call("report", "run.zip").stdout
    project.call("diff", "run.zip", "run.zip")
    project.call("wait", "run.zip", status=1)
    terminal("open", "run.zip").shows("Overview", "1 failed")
    assert len(copies(project)) == 1 and project.json("runs") == []
    assert project.status(run)["exit_code"] == 1
    project.call("export", "run.zip", "-o", "again.zip")
    shutil.unpack_archive(project.dir / "again.zip", project.dir / "by hand")
    assert project.call("log", f"by hand/{run}").stdout == expected[1]


def test_a_live_run_is_exported_as_far_as_it_has_come_and_its_copy_stops_nothing(project):
    project.write("build.ninja", manifest(("slow", f"echo early; {gate('go')}")))
    project.detach("--", "ninja")
    project.await_log("slow", b"early\n")
    assert b"snapshot" in project.call("export", "-o", "live.zip").stderr
    assert project.call("log", "live.zip", "--step", "slow").stdout == b"early\n"
    assert project.status("live.zip")["state"] == "lost"
    assert b"exported copy" in project.call("stop", "live.zip", status=2).stderr
    project.write("go")
    assert project.finish()["state"] == "succeeded"


def test_a_bad_destination_is_named_and_left_alone(project):
    os.mkfifo(project.dir / "pipe")
    for options, reason in ((), "-o run.zip"), (("-o", "."), "folder"), (("-o", "pipe"), "pipe"), (("-o", "no/run.zip"), "no/run.zip"):
        assert reason in project.call("export", STORED, *options, status=2).stderr.decode()
    assert [path.name for path in project.dir.iterdir() if not path.is_fifo()] == []


@pytest.mark.parametrize("prefix", ["", "run/", "run\\"])
def test_a_run_that_was_zipped_by_hand_opens(project, prefix):
    pack(project, prefix=prefix)
    assert project.steps("run.zip") == project.steps(STORED) != {}


@pytest.mark.parametrize("name", ["run/../../escaped", "run\\..\\..\\escaped", "{base}/escaped", "C:/escaped", "run/output:stream",
                                  "run/NUL.txt", "run/output.", "run/a/b/c/d/e"])
def test_an_unsafe_name_is_refused(project, name):
    pack(project, [(name.format(base=project.base), "x")])
    assert "unsafe" in refusal(project) and not list(project.base.rglob("escaped"))


def test_links_twins_bombs_and_other_zips_are_refused(project):
    link = zipfile.ZipInfo("run/report.md")
    link.create_system, link.external_attr = 3, 0o120777 << 16
    cases = {
        "link": {"extra": [(link, "../../elsewhere")]},
        "twice": {"extra": [("run/OUTPUT", "x")]},
        "times its size": {"extra": [("run/zeros", bytes(130 << 20))]},
        "10,000 files": {"extra": [(f"run/{n}", "") for n in range(10001)]},
        "several runs": {"extra": [("other/run.json", "{}")]},
        "not a run": {"leave_out": ["run.json"]},
        "newer format": {"leave_out": ["run.json"], "extra": [("run/run.json", '{"format": 99}')]},
    }
    for reason, case in cases.items():
        pack(project, **case)
        assert reason in refusal(project)
    project.write("notes.txt", "text")
    assert "neither a run" in refusal(project, "notes.txt")


def test_a_file_that_is_larger_than_it_claims_is_refused(project):
    whole = bytearray(pack(project, [("run/zeros", bytes(1 << 20))]).read_bytes())
    struct.pack_into("<I", whole, whole.rindex(b"PK\1\2") + 24, 10)
    project.write("run.zip", bytes(whole))
    assert "damaged" in refusal(project)


def test_a_damaged_zip_is_refused_or_reads_the_same(project):
    whole = pack(project).read_bytes()
    expected = project.call("log", STORED).stdout
    project.write("run.zip", whole[:len(whole) // 2])
    assert "cut short" in refusal(project)
    project.write("run.zip", whole.replace(b"run/output", b"run/outpux", 1))
    assert "damaged" in refusal(project)
    chance = random.Random(2)
    statuses = set()
    for _ in range(40):
        at = chance.randrange(4, whole.index(b"PK\1\2"))
        project.write("run.zip", whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1:])
        result = project.call("log", "run.zip", status=None)
        assert (result.returncode, result.stdout) == (0, expected) or (result.returncode == 2 and b"damaged" in result.stderr)
        statuses.add(result.returncode)
    assert 2 in statuses


def test_unpacked_copies_are_few_and_expire(project):
    for n in range(6):
        project.status(pack(project, [("run/number", str(n))], f"{n}.zip"))
    assert len(copies(project)) == 4 and "5" in [(copy / "number").read_text() for copy in copies(project)]
    (copies(project)[0] / "unpacked").write_text("1000\n")
    project.watch("true")
    assert len(copies(project)) == 3


@pytest.mark.windows
def test_an_export_opens_on_the_other_os(project):
    def on_linux(*arguments):
        return project.bare(BUILD / "buildsitter", *arguments, env={"BUILDSITTER_HOME": str(project.base / "linux")}).stdout

    project.write("build.ninja", manifest(("step", "cmd /c echo from Windows& exit 3")))
    project.watch("ninja", status=1)
    project.call("export", "-o", "wïndows.zip")
    assert not [name for name in zipfile.ZipFile(project.dir / "wïndows.zip").namelist() if "\\" in name or name.endswith(".dll")]
    for command in ("steps", "--json"), ("log", "--step", "step"):
        assert on_linux(*command, "wïndows.zip") == project.call(*command).stdout == project.call(*command, "wïndows.zip").stdout
    on_linux("export", STORED, "-o", "linux.zip")
    assert project.call("log", windows_path(project.dir / "linux.zip")).stdout == on_linux("log", STORED)
    pack(project, [("run/..\\..\\escaped", "x")])
    assert b"unsafe" in project.call("status", "run.zip", status=2).stderr


def test_a_snapshot_does_not_claim_that_anything_was_killed(project):
    project.detach("--", "sleep", "300")
    project.call("export", "-o", "live.zip")
    assert project.status("live.zip")["notices"] == ["the build's end is unknown: the run had no end when it was exported"]
