import os
import sys
from importlib.machinery import PathFinder

here = os.path.dirname(os.path.abspath(__file__))
links = (os.path.join(here, name) for name in ("solution", "driver"))
paths = [os.readlink(link) for link in links if os.path.islink(link)]
sys.argv[0] = paths[0]
sys.path[0] = os.path.dirname(os.path.realpath(paths[0]) if len(paths) == 1 else paths[0])

# These files in the solution's folder are solutions too, and must not be found in place of Python's own modules.
hidden = os.environ.pop("JUDGE_HIDDEN_FILES", "").split()
PathFinder.find_spec("solution", sys.path[:1])
finder = sys.path_importer_cache[sys.path[0]]
find = finder.find_spec
finder.find_spec = lambda name, target=None: None if name + ".py" in hidden else find(name, target)

# Its author may run it from a folder above. These come last, so they hide nothing.
above = sys.path[0]
for _ in range(int(os.environ.pop("JUDGE_FOLDERS_ABOVE", "0"))):
    above = os.path.dirname(above)
    sys.path.append(above)

# Python keeps its frames on the heap. With checks, recursion ends at about the depth that would fill the stack.
if "JUDGE_STACK_BYTES" in os.environ:
    depth = max(int(os.environ.pop("JUDGE_STACK_BYTES")) // 128, sys.getrecursionlimit())
    set_limit = sys.setrecursionlimit
    sys.setrecursionlimit = lambda limit: set_limit(min(limit, depth))

module = type(sys)("solution")


def enter_package(folder: str, is_its_main: bool) -> None:
    """Lets the solution import its package, as under `python3 -m`: by its name, or by a dot."""
    sys.path.insert(0 if is_its_main else len(sys.path), os.path.dirname(folder))
    # The folder's own name may be no module's, or be taken.
    package = type(sys)("__solution__")
    package.__path__ = [folder]
    package.__getattr__ = lambda name: from_initializer(package, name)
    sys.modules[package.__name__] = package
    module.__package__ = package.__name__


def from_initializer(package: "ModuleType", name: str) -> object:
    """Runs `__init__.py` when something is first asked of it."""
    path = os.path.join(package.__path__[0], "__init__.py")
    del package.__getattr__
    package.__package__ = package.__name__
    if os.path.exists(path):
        with open(path, "rb") as file:
            exec(compile(file.read(), path, "exec"), vars(package))
    return getattr(package, name)


is_main_of_package = os.path.basename(paths[0]) == "__main__.py"
if is_main_of_package or os.path.exists(os.path.join(sys.path[0], "__init__.py")):
    enter_package(sys.path[0], is_main_of_package)


def run(name: str, path: str, code: bytes) -> None:
    module.__name__, module.__file__ = name, path
    sys.modules[name] = module
    exec(compile(code, path, "exec"), vars(module))


def run_files(names: "tuple[str, ...]") -> None:
    for name, path in zip(names, paths):
        with open(path, "rb") as file:
            run(name, path, file.read())


def call_entry() -> None:
    """Runs the module, and prints the value of each call."""
    value_file = os.environ.get(VALUE_VARIABLE)
    value_file = value_file and os.path.abspath(value_file)
    run_files(("__main__",))
    calls = [compile(call, "<the entry>", "eval") for call in CALLS]
    names = {"input": sys.stdin.read()} if any("input" in call.co_names for call in calls) else {}
    values = ""
    for call in calls:
        value = eval(call, vars(module), names)
        if value is not None:
            line = str(value).rstrip("\n") + "\n"
            sys.stdout.write(line)
            values += line
    if value_file and values.strip():
        with open(value_file, "w", encoding="utf-8") as file:
            file.write(values)


def report(kind: type, error: BaseException, trace: "TracebackType | None") -> None:
    """Leaves this script out of a traceback."""
    while trace and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    sys.__excepthook__(kind, error.with_traceback(trace), trace)


sys.excepthook = report

# The judge defines the names in capitals above this text.
if WRAPPER == "calls":
    case = sys.stdin.buffer.read()
    if sys.stdin.seekable():
        sys.stdin.seek(0)
    try:
        run_files(("solution", "solution"))
        run("solution", "<the case>", case)
    except SystemExit as error:
        raise RuntimeError("a program whose cases are calls must not exit") from error
elif CALLS:
    call_entry()
elif len(paths) == 1:
    run_files(("__main__",))
else:
    run_files(("solution", "solution" if WRAPPER == "imported" else "__main__"))
