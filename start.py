"""Installs pbem into `.venv` beside this file, starts it, and opens the host's page.

    python3 start.py                # on Windows, double-click start.bat
    python3 start.py --port 8080
    python3 start.py doctor         # or any other command of pbem

An old Python must get as far as saying that it is too old, so the syntax here is old too.
"""

import glob
import hashlib
import os
import subprocess
import sys
import sysconfig

OLDEST = (3, 11)
HERE = os.path.dirname(os.path.abspath(__file__))
VENV = os.path.join(HERE, ".venv")
PYTHON = os.path.join(VENV, *(("Scripts", "python.exe") if os.name == "nt" else ("bin", "python")))
STAMP = os.path.join(VENV, "installed")
# Nothing is compiled. These two have no wheel, but are plain Python.
WHEELS_ONLY = ["--only-binary", ":all:", "--no-binary", "chess,dkimpy"]


def works(code):
    """Nothing does once a newer Python has taken the place of the one that made `.venv`."""
    code += "; import sys; config = open(sys.prefix + '/pyvenv.cfg', 'rb').read()"
    code += "; assert b' = %d.%d' % sys.version_info[:2] in config"
    with open(os.devnull, "w") as nowhere:
        try:
            return subprocess.call([PYTHON, "-I", "-c", code], stdout=nowhere, stderr=nowhere) == 0
        except OSError:
            return False


def wanted_stamp():
    """It changes with the list of libraries, and when the folder is moved."""
    with open(os.path.join(HERE, "pyproject.toml"), "rb") as project:
        return hashlib.sha256(project.read() + os.fsencode(HERE)).hexdigest()


def is_installed():
    if not (os.path.exists(STAMP) and works("import click")):
        return False
    with open(STAMP) as stamp:
        return stamp.read() == wanted_stamp()


def say(text):
    print(text)
    sys.stdout.flush()


def make_environment():
    say("Making a place for pbem's libraries in " + VENV)
    if subprocess.call([sys.executable, "-m", "venv", "--clear", VENV]):
        sys.exit(
            "That failed. Move this folder to one that you can write to. On Debian, Ubuntu or "
            "a Raspberry Pi, first run: sudo apt install python3-venv"
        )


def install_libraries():
    say("Installing the libraries. The first time, this takes a few minutes.")
    pip = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
    if subprocess.call(pip + WHEELS_ONLY + ["--editable", ".[chess]"], cwd=HERE):
        sys.exit(
            "The libraries could not be installed. Check the connection to the internet, and "
            "start again. If pip finds no version of one, see Systems in docs/hosting.md."
        )
    # On Windows, Python 3.11 misreads this pointer if our folder's name has an accent.
    for pointer in glob.glob(os.path.join(glob.escape(VENV), "Lib", "site-packages", "*pbem.pth")):
        with open(pointer, "w") as file:
            file.write("import sys; sys.path.append(" + ascii(HERE) + ")\n")


def install():
    """What an earlier try has left is used if it works, and is otherwise made anew."""
    is_usable = works("import pip, sys; assert sys.version_info >= " + repr(OLDEST))
    if is_usable:
        install_libraries()
    if not (is_usable and works("import pbem.cli")):
        make_environment()
        install_libraries()
    with open(STAMP, "w") as stamp:
        stamp.write(wanted_stamp())


def require_fit_python():
    if sys.version_info < OLDEST:
        sys.exit(
            "This is Python {}.{}, which is too old: pbem needs {}.{} or later. Get it from "
            "https://www.python.org/downloads/ and start again.".format(
                *(sys.version_info[:2] + OLDEST)
            )
        )
    if sysconfig.get_platform() in ("win-arm64", "win32"):
        sys.exit(
            "Some of pbem's libraries are not made for this kind of Python. Get the "
            '"Windows installer (64-bit)" from https://www.python.org/downloads/windows/ and '
            "start again. It runs on Arm too."
        )


def main(arguments):
    require_fit_python()
    if not is_installed():
        install()
    is_command = arguments and (arguments[0] == "--version" or not arguments[0].startswith("-"))
    # Without -P, the folder that we are started from could stand in for a library, or for pbem.
    command = [PYTHON, "-P", "-m", "pbem"] + ([] if is_command else ["serve", "--open"]) + arguments
    os.environ["STARTED_AS"] = ".\\start.bat" if os.name == "nt" else "python3 start.py"
    if os.name != "nt":
        os.execv(PYTHON, command)
    pbem = subprocess.Popen(command)  # Windows has no real exec
    try:
        sys.exit(pbem.wait())
    except KeyboardInterrupt:  # pbem has got it too
        sys.exit(pbem.wait())


if __name__ == "__main__":
    main(sys.argv[1:])
