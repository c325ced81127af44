"""Saved Windows environments, for `doctor --env`."""
from checks import doctor
from harness import FIXTURES

STUDIO = r"C:\Program Files\Microsoft Visual Studio\2022\Community"
TOOLS = STUDIO + r"\VC\Tools\MSVC\14.40.33807"
PLAIN = {"OS": "Windows_NT", "PROCESSOR_ARCHITECTURE": "AMD64", "Path": r"C:\Windows\system32;C:\Program Files\Git\cmd"}
SDK = r"C:\Program Files\LevelZeroSDK\1.20.2"


def case(name):
    return dict(line.split("=", 1) for line in (FIXTURES / f"environments/{name}.txt").read_text().splitlines())


def shell(host, target, before="", **more):
    env = case("x64-shell")
    env.update(VSCMD_ARG_HOST_ARCH=host, VSCMD_ARG_TGT_ARCH=target, LIB=env["LIB"].replace("x64", target),
               Path=before + env["Path"].replace(r"HostX64\x64", f"Host{host}\\{target}"))
    return {**env, **more}


def as_set(env):
    return "".join(f"{name}={value}\n" for name, value in env.items())


def judge(project, content, *arguments):
    project.write("env.txt", as_set(content) if isinstance(content, dict) else content)
    return doctor(project, "--env", "env.txt", *arguments)
