"""Real git repositories."""
GIT = "/usr/bin/git"


class Repo:
    def __init__(self, project, folder):
        self.project, self.dir = project, folder

    def git(self, *arguments, **options):
        settings = ("user.name=A", "user.email=a@example.invalid", "protocol.file.allow=always", "init.defaultBranch=main")
        flags = [word for setting in settings for word in ("-c", setting)]
        result = self.project.bare(GIT, *flags, *arguments, cwd=self.dir, env={"PATH": "/usr/bin:/bin"}, **options)
        return result.stdout.decode().strip("\n")

    def write(self, name, content):
        return self.project.write(self.dir / name, content)

    def commit(self, files=None, subject="first"):
        for name, content in (files or {}).items():
            self.write(name, content)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", subject)
        return self.head()

    def head(self):
        return self.git("rev-parse", "HEAD")

    def at(self, name):
        return Repo(self.project, self.dir / name)


def init(project, folder, files=None, *flags):
    folder.mkdir(parents=True, exist_ok=True)
    made = Repo(project, folder)
    made.git("init", "-q", *flags)
    if files is not None:
        made.commit(files)
    return made
