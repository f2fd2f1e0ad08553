# From items to a results table, by asking language models. Only three rules call one.


rule load_items:
    """Load and subsample the items."""
    input:
        files=source_files,
        code=code("load_items"),
    output:
        "results/{name}/items.parquet",
    log:
        "results/{name}/logs/load_items.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("llm")),
    conda:
        ENVIRONMENT
    resources:
        **needs(3000, minutes=10),
    params:
        seed=CONFIG.seed,
        sample=item_settings,
        with_images=with_images,
        local_path=lambda wildcards: llm(wildcards).items.path,
        local_files=fingerprint,
    script:
        "../scripts/load_items.py"


rule build_prompts:
    """Write out the prompt of each item under each pipeline."""
    input:
        questions="results/{name}/items.parquet",
        code=code("build_prompts"),
    output:
        "results/{name}/prompts.parquet",
    log:
        "results/{name}/logs/build_prompts.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("llm")),
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        seed=CONFIG.seed,
        combinations=combinations,
        templates=used_templates,
        tool_prompt=setting("llm", "tool_prompt"),
    script:
        "../scripts/build_prompts.py"


rule plan_calls:
    """Count the calls, and refuse more than the cap."""
    input:
        prompts="results/{name}/prompts.parquet",
        questions="results/{name}/items.parquet",
        code=code("plan_calls"),
    output:
        "results/{name}/calls.parquet",
    log:
        "results/{name}/logs/plan_calls.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("llm")),
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        seed=CONFIG.seed,
        models=lambda wildcards: list(llm(wildcards).models),
        sandbox=setting("llm", "sandbox"),
        judge=setting("llm", "judge"),
        max_calls=setting("llm", "max_calls"),
    script:
        "../scripts/plan_calls.py"


rule try_models:
    """Try each model and the judge with one call."""
    input:
        prompts="results/{name}/prompts.parquet",
        questions="results/{name}/items.parquet",
        plan="results/{name}/calls.parquet",
        code=code("try_models"),
    output:
        "results/{name}/trial.parquet",
    log:
        "results/{name}/logs/try_models.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("llm")),
    conda:
        ENVIRONMENT
    resources:
        **needs(4000, minutes=120),
    params:
        seed=CONFIG.seed,
        models=models_of,
        judge=setting("llm", "judge"),
        judge_prompt=setting("llm", "judge_prompt"),
        calls=setting("llm", "calls"),
        local_cache=CACHE,
    script:
        "../scripts/try_models.py"


rule generate_replies:
    """Ask one model every prompt."""
    input:
        prompts="results/{name}/prompts.parquet",
        questions="results/{name}/items.parquet",
        trial=ancient("results/{name}/trial.parquet"),
        code=code("generate_replies"),
    output:
        "results/{name}/replies/{key}.parquet",
    log:
        "results/{name}/logs/generate_{key}.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("llm")),
    conda:
        ENVIRONMENT
    threads: model_threads
    resources:
        **needs(16000, minutes=720),
    params:
        seed=CONFIG.seed,
        model=model_name,
        spec=model_settings,
        calls=setting("llm", "calls"),
        sandbox=setting("llm", "sandbox"),
        local_cache=CACHE,
    script:
        "../scripts/generate_replies.py"


rule extract_answers:
    """Find the answer in each reply."""
    input:
        replies=per_model("results/{name}/replies/{key}.parquet"),
        questions="results/{name}/items.parquet",
        code=code("extract_answers"),
    output:
        "results/{name}/answers.parquet",
    log:
        "results/{name}/logs/extract_answers.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("llm")),
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        seed=CONFIG.seed,
        extraction=setting("llm", "extraction"),
    script:
        "../scripts/extract_answers.py"


rule judge_formulas:
    """Ask the judge about each formula."""
    input:
        answers="results/{name}/answers.parquet",
        questions="results/{name}/items.parquet",
        code=code("judge_formulas"),
    output:
        "results/{name}/judged.parquet",
    log:
        "results/{name}/logs/judge_formulas.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("llm")),
    conda:
        ENVIRONMENT
    resources:
        **needs(2000, minutes=120),
    params:
        seed=CONFIG.seed,
        judge=setting("llm", "judge"),
        judge_prompt=setting("llm", "judge_prompt"),
        calls=setting("llm", "calls"),
        local_cache=CACHE,
    script:
        "../scripts/judge_formulas.py"


rule grade_answers:
    """Mark each answer right or wrong."""
    input:
        answers="results/{name}/answers.parquet",
        questions="results/{name}/items.parquet",
        judged="results/{name}/judged.parquet",
        code=code("grade_answers"),
    output:
        "results/{name}/grades.parquet",
    log:
        "results/{name}/logs/grade_answers.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("llm")),
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        seed=CONFIG.seed,
        tolerance=setting("llm", "tolerance"),
        rounding=setting("llm", "rounding"),
    script:
        "../scripts/grade_answers.py"


rule tabulate_grades:
    """Make the results table, and count how the replies ended."""
    input:
        grades="results/{name}/grades.parquet",
        questions="results/{name}/items.parquet",
        prompts="results/{name}/prompts.parquet",
        code=code("tabulate_grades"),
        origin=other_origin,
    output:
        "results/{name}/results.parquet",
        "results/{name}/outcomes.parquet",
    log:
        "results/{name}/logs/tabulate_grades.log",
    wildcard_constraints:
        name=one_of(CONFIG.names("llm")),
    conda:
        ENVIRONMENT
    resources:
        **needs(1000, minutes=5),
    params:
        seed=CONFIG.seed,
        llm=llm_without_path,
    script:
        "../scripts/tabulate_grades.py"
