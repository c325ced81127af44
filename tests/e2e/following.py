"""Follows a report's own steps, as the maintainer who receives it would."""
import re
import shlex
import shutil

from windows import WindowsProject


class Upstream:
    """Real repositories, which git finds in a folder when it is given their GitHub addresses."""

    def __init__(self, project, files):
        self.project, self.dir = project, project.base / "upstream"
        config = project.base / "gitconfig"
        config.write_text(f'[url "{self.dir}/"]\ninsteadOf = https://github.com/example/\n[protocol]\nallow = never\n'
                          '[protocol "file"]\nallow = always\n[user]\nname = T\nemail = t@example.org\n'
                          '[init]\ndefaultBranch = main\n')
        # Only git reads this, so the pin has the GitHub addresses.
        project.env.update(GIT_CONFIG_GLOBAL=str(config), GIT_CONFIG_NOSYSTEM="1")
        self.commit("shapes", {"shapes.h": "int area(int side);\n"})
        self.commit("demo", files)
        self.git("demo", "submodule", "add", "https://github.com/example/shapes", "third_party/shapes")
        self.commit("demo", {})
        project.bare("git", "clone", "--recursive", "https://github.com/example/demo", ".")

    def git(self, name, *arguments):
        return self.project.bare("git", *arguments, cwd=self.dir / name).stdout.decode().strip()

    def commit(self, name, files, subject="Change it"):
        for path, content in files.items():
            (self.dir / name / path).parent.mkdir(parents=True, exist_ok=True)
            (self.dir / name / path).write_text(content)
        self.git(name, "init")
        self.git(name, "add", ".")
        self.git(name, "commit", "-m", subject)
        return self.git(name, "rev-parse", "HEAD")

    def move_on(self):
        """The newest commits build, so only the exact ones can fail."""
        self.commit("shapes", {"shapes.h": "#define area(a, b) 0\n"})
        self.commit("demo", {"src/main.c": "int main(void) { return 0; }\n"})


def report(project, *arguments, **options):
    return project.call("report", *arguments, **options).stdout.decode()


def block(text, language):
    return re.search(rf"^(`{{3,}}) ?{language}\n(.*?)^\1$", text, re.M | re.S)[2]


def follow_in_cmd(project, steps, empty):
    """There is no git.exe, so git's lines are run first, from outside Wine. cmd.exe runs all the others."""
    here = empty
    lines = steps.splitlines()
    for line in lines:
        if line.startswith("git "):
            project.bare(*shlex.split(line.replace("\\", "/")), cwd=here)
        elif line.startswith("cd /d "):
            here = here / line.removeprefix("cd /d ").strip('"').replace("\\", "/")
    (empty / "steps.bat").write_text("".join(f"@{line}\r\n" for line in lines if not line.startswith("git ")))
    return project.wine("cmd", "/c", "steps.bat", cwd=empty, status=None)


def follow(project, text, name="reader's folder"):
    """Runs the steps in the empty folder `project.base / name`, once the reporter's own tree is gone. They must fail.
    Returns what they print."""
    empty = project.base / name
    empty.mkdir()
    if "``` diff" in text:
        (empty / "changes.patch").write_text(block(text, "diff"))
    shutil.rmtree(project.dir)
    project.dir.mkdir()
    if isinstance(project, WindowsProject):
        result = follow_in_cmd(project, block(text, "bat"), empty)
    else:
        result = project.bare("sh", "-ec", block(text, "sh"), cwd=empty, status=None)
    assert result.returncode != 0, text
    return result.stdout.decode() + result.stderr.decode()
