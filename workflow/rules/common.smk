# The checked config, and the functions through which rules read it.

import re
import shlex
import sys
import time
from pathlib import Path

from evalclaims.data.atomic import locked
from evalclaims.data.atomic import remove_scratch
from evalclaims.config.load import load_config
from evalclaims.errors import InputError
from evalclaims.job import ERROR_MARK
from evalclaims.job import input_errors
from evalclaims.layout import ROOT
from evalclaims.layout import code
from evalclaims.layout import report_code
from evalclaims.sources.llm.files import item_files
from evalclaims.outputs import FIGURES
from evalclaims.outputs import PIPELINE_TABLES
from evalclaims.outputs import REPORTED
from evalclaims.outputs import figures_of
from evalclaims.outputs import source_table
from evalclaims.outputs import tables_of
from evalclaims.sources.published.pins import pinned_sources
from evalclaims.sources.paths import expand_paths

ENVIRONMENT = "../../environment.yml"
STARTED = time.time() - 1
IN_MODULE = not workflow.modifier.is_main_snakefile()
HELD = []  # the lock, until Snakemake exits

STUDIES = [
    "binary",
    "weighted",
    "continuous",
    "corrections",
    "verdicts",
    "transfer",
    "ratings",
    "pipelines",
]
CONVERTED = ["lm_harmony", "swebench", "terminalbench", "multi_prompt"]


def checked(function, *arguments):
    """Stop with the message alone: Snakemake would print an exception as a traceback."""
    try:
        return function(*arguments)
    except InputError as error:
        sys.exit(f"{ERROR_MARK}{error}")


def watched_files(benchmark):
    """The user's files that a benchmark depends on."""
    if benchmark.kind == "llm":
        return item_files(benchmark.llm.items.format, benchmark.llm.items.path)
    if benchmark.kind == "harness":
        return expand_paths(filter(None, [benchmark.harness.include_path]))
    if benchmark.name not in SOURCES or benchmark.public:
        return []
    # Imported here because pandas would slow a run that reads no file.
    from evalclaims.sources.logs.detect import companions

    paths = [path for source in SOURCES[benchmark.name] for path in source.path]
    # In a module, a file that is not there yet may be the output of the other workflow's rule.
    absent = [p for p in paths if not Path(p).expanduser().exists() and not re.search(r"[*?[]", p)]
    awaited = absent if IN_MODULE else []
    files = expand_paths(path for path in paths if path not in awaited)
    return [*files, *companions(files), *map(Path, awaited)]


CONFIG = checked(load_config, config)
NAMES = [benchmark.name for benchmark in CONFIG.benchmarks]
TESTBED = CONFIG.testbed.model_dump()
SOURCES = {name: CONFIG.benchmark(name).all_sources() for name in CONFIG.names("results", "votes")}
PUBLIC = {b.name: b.public for b in CONFIG.benchmarks if b.public}
FILES = {b.name: checked(watched_files, b) for b in CONFIG.benchmarks}
# These kinds start from the testbed's data and fitted classifiers.
ON_TESTBED = CONFIG.names("testbed", "datasets", "preprocessing")


def needs(mem_mb, minutes):
    """A rule's resources on a cluster. A job that is tried again gets a multiple."""
    return {
        "mem_mb": lambda wildcards, attempt: mem_mb * attempt,
        "runtime": lambda wildcards, attempt: minutes * attempt,
    }


def one_of(names):
    """A wildcard constraint that matches these names only."""
    return "|".join(map(re.escape, names)) or "(?!)"


def section(key):
    """A benchmark's settings, as a parameter: Snakemake reruns a job when those change."""
    return lambda wildcards: CONFIG.benchmark(wildcards.name).settings(key)


def setting(key, name):
    return lambda wildcards: section(key)(wildcards)[name]


def from_testbed(table):
    """Studies share the testbed's files where the config has a testbed."""
    return (
        lambda wildcards: f"results/{[*CONFIG.names('testbed'), wildcards.name][0]}/{table}.parquet"
    )


def study_code(wildcards):
    return code("simulate", f"evalclaims.calibration.{wildcards.study}")


def table_files(name):
    return [f"results/{name}/{table}.parquet" for table in tables_of(CONFIG.benchmark(name))]


def figure_files(name, formats):
    figures = figures_of(CONFIG.benchmark(name))
    return expand("results/{name}/figures/{figure}.{end}", name=name, figure=figures, end=formats)


def source_file(wildcards):
    return f"results/{wildcards.name}/{source_table(CONFIG.benchmark(wildcards.name))}.parquet"


def downloads(source):
    return [f"results/downloads/{source}/{path}" for path in pinned_sources()[source].files]


def credit(wildcards):
    source = pinned_sources().get(PUBLIC.get(wildcards.name))
    return source and f"Data: {source.credit}. From {source.repository} at {source.commit}."


def transfer_settings(wildcards):
    benchmark = CONFIG.benchmark(wildcards.name)
    settings = benchmark.settings("transfer")
    if benchmark.kind == "datasets":
        settings["sources"] = settings["sources"] or ["testbed"]
        settings["targets"] = settings["targets"] or TESTBED["datasets"]
    return settings


def claims(wildcards):
    return [
        claim.model_dump(exclude_none=True) for claim in CONFIG.benchmark(wildcards.name).claims
    ]


def claimed_pipelines(wildcards):
    stated = CONFIG.benchmark(wildcards.name).claims
    return [[claim.better_pipeline, claim.than] for claim in stated if claim.better_pipeline]


def rerun_command():
    """How the report tells its reader to make a target again, with no path of this machine."""
    files = [Path(file).absolute() for file in workflow.overwrite_configfiles or []]
    names = [
        str(f.relative_to(Path.cwd()) if f.is_relative_to(Path.cwd()) else f.name) for f in files
    ]
    runner = "snakemake" if Path("Snakefile").exists() else "evalclaims run"
    given = f" --configfile {shlex.join(names)}" if names else ""
    return lambda wildcards: f"{runner}{given} --cores 1 --force"


def reweighting_settings(wildcards):
    benchmark = CONFIG.benchmark(wildcards.name)
    settings = benchmark.settings("reweighting")
    if benchmark.kind == "testbed" and settings["pair"] is None:
        settings["pair"] = TESTBED["leak"]["pair"]
    return settings


def source_files(wildcards):
    if source := PUBLIC.get(wildcards.name):
        converted = [f"results/downloads/{source}/converted.parquet"]
        return converted if source in CONVERTED else downloads(source)
    # Snakemake takes braces for wildcards. `fingerprint` watches such files all the same.
    return [str(file) for file in FILES[wildcards.name] if not re.search("[{}<>]", str(file))]


def fingerprint(wildcards):
    """Also catches a file that was replaced by an older one."""
    if IN_MODULE:  # the files may change during the run, so only their times can count
        return [str(file) for file in FILES[wildcards.name]]
    stats = {str(file): file.stat() for file in FILES[wildcards.name]}
    return [f"{file} {stat.st_size} {stat.st_mtime_ns}" for file, stat in stats.items()]


def read_options(wildcards):
    sources = SOURCES[wildcards.name]
    return [source.model_dump(exclude={"path"}, exclude_defaults=True) for source in sources]


def source_paths(wildcards):
    folder = f"results/downloads/{PUBLIC[wildcards.name]}/" if wildcards.name in PUBLIC else ""
    return [[folder + path for path in source.path] for source in SOURCES[wildcards.name]]


def figure_inputs(wildcards):
    tables = tables_of(CONFIG.benchmark(wildcards.name))
    return {
        "code": code("render_figure", f"evalclaims.figures.{wildcards.figure}"),
        **{
            table: f"results/{wildcards.name}/{table}.parquet"
            for table in FIGURES[wildcards.figure]
            if table in tables or table == FIGURES[wildcards.figure][0]
        },
    }


def check_classifiers():
    # Imported here because scikit-learn would slow a run that has nothing to do.
    from evalclaims.sources.testbed.classifiers import build

    for name, spec in CONFIG.testbed.classifiers.items():
        build(name, spec, CONFIG.seed)


wildcard_constraints:
    name=one_of(NAMES),


onstart:
    HELD.append(checked(locked, Path("results/.lock")))
    remove_scratch(Path("results"))
    if ON_TESTBED or CONFIG.names("seeds"):
        checked(check_classifiers)


onerror:
    # Repeat these last, where Snakemake's own report of the failure cannot bury them.
    for message in input_errors(Path("results"), STARTED):
        print(f"{ERROR_MARK}{message}", file=sys.stderr)
