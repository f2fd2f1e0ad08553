# How the rules that run language models read the config.

from evalclaims.sources.llm.settings import file_key

# No rule's output, so that Snakemake never deletes what has been paid for.
CACHE = "results/cache"


def llm(wildcards):
    return CONFIG.benchmark(wildcards.name).llm


def models_of(wildcards):
    benchmark = CONFIG.benchmark(wildcards.name)
    return benchmark.settings(benchmark.kind)["models"]


def per_model(pattern):
    return lambda wildcards: [
        pattern.format(name=wildcards.name, key=file_key(model)) for model in models_of(wildcards)
    ]


def model_name(wildcards):
    return {file_key(model): model for model in models_of(wildcards)}[wildcards.key]


def model_settings(wildcards):
    return models_of(wildcards)[model_name(wildcards)]


def model_threads(wildcards):
    """A model on this machine gets up to eight cores; waiting for a server needs one."""
    return 8 if model_settings(wildcards).get("id", "hf/").startswith("hf/") else 1


def item_settings(wildcards):
    return llm(wildcards).items.model_dump(exclude={"path"})


def with_images(wildcards):
    return any(llm(wildcards).images)


def combinations(wildcards):
    return [pipeline._asdict() for pipeline in llm(wildcards).pipelines()]


def used_templates(wildcards):
    return {name: llm(wildcards).template(name) for name in llm(wildcards).prompts}


def llm_without_path(wildcards):
    return llm(wildcards).model_dump() | {"items": item_settings(wildcards) | {"path": None}}


def harness_settings(wildcards):
    """With this model alone, so that adding another reruns nothing."""
    own = {model_name(wildcards): model_settings(wildcards)}
    return section("harness")(wildcards) | {"models": own}
