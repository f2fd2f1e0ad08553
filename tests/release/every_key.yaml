# Every key and kind of the release that stored/defaults.yaml does not use. For dry runs only.
data_folder: pinned
pathvars: {}
benchmarks:
  - name: files
    kind: results
    path: [scores.csv]
    columns: {model: [name, precision], item: qid, factor_prompt: prompt, cluster: null}
    constants: {split: dev, n: 100}
    where: {precision: [half]}
    exclude: {name: old}
    tasks: ["a*", biology]
    models: ["*"]
    metric: {algebra: [acc_norm, acc], "*": acc}
    scale: {algebra: percent, biology: 10}
    lower_is_better: false
    no_flaw: [ok]
    aliases: {model: {a: alpha}}
    groups: {science: "bio*"}
    level: item
    sheet: Results
    decimal: ","
    encoding: cp1252
    claims:
      - {better: alpha, than: beta, pipeline: bare}
      - {better_pipeline: bare, than: terse}
      - {model: beta, at_most: 0.8}
      - model: alpha
        at_least: 0.7
        construct: recall
        domain: exams
        weighting: {algebra: 1, biology: 3}
        tolerances: {label_flips: 0.1, task_mix: 3, flawed_fraction: 0, other_pipelines: false}
    scoring: {weighting: {algebra: 1, biology: 2}, split: dev, min_coverage: 0.5}
    ranking: {confidence: 0.9, above_chance: true, max_pairs: 10}
    tolerances: {label_flips: 0, task_mix: 1, flawed_fraction: 0.02, other_pipelines: false}
    flaws: {fractions: [0.2]}
    noise: {etas: [0, 0.1], draws: 5, flips: per_model}
    reweighting: {focus: algebra, pair: [alpha, beta], points: 11}
    contamination: {phis: [0.5], draws: 5, memoriser_score: 0.9}
    scatter: {phis: [0.5], etas: [0.1]}
    transfer:
      {targets: [biology], sources: [algebra], models: ["*"], min_size: 1, max_size: 9, top_k: 2}
    ratings: {judge: score, tie_margin: 0.1, pass_mark: 0.5, top: [2], copies: 2}
    pipelines:
      baseline: bare
      by_task: true
      cards:
        bare: {prompt: p, shots: "0", tools: none, decoding: greedy, extraction: e, judge: none}
  - name: joined
    metric: [acc_norm, acc]
    aliases: {a: alpha}
    scoring: {weighting: group}
    sources:
      - {path: scores.csv, scale: mixed, level: task}
      - {path: "score*.csv", scale: 100}
  - {name: arena, kind: votes, path: votes.csv, columns: {winner: choice}}
  - name: quiz
    kind: llm
    llm:
      items: {format: jsonl, path: items.jsonl, tasks: [sums], share: 0.5, per_task: 2}
      models:
        pupil: {id: openai-api/scripted/model, base_url: "http://127.0.0.1:28471/v1", args: {}}
      prompts: [original, mine]
      shots: [0, [1, 4]]
      images: [true, false]
      tools: [false, true]
      max_calls: 0
      calls: {max_tokens: 16, connections: 1, retries: 0, seconds: 5}
      sandbox: {rounds: 1, seconds: 5, memory_mb: 256, output_chars: 100}
      extraction: strict
      tolerance: 0.01
      judge: {id: openai-api/scripted/model, base_url: "http://127.0.0.1:28471/v1", args: {}}
      templates: {mine: "{examples}{subject} {question} {letters} {form}"}
      tool_prompt: You can run Python.
      judge_prompt: "{question} Is {answer} equal to {reference}?"
  - name: likelihoods
    kind: harness
    metric: acc
    harness:
      models: {pupil: {pretrained: weights}}
      backend: hf
      tasks: [sums]
      include_path: tasks
      limit: 2
      shots: 1
      chat_template: true
      batch_size: auto
      device: cpu
  - {name: public_a, public: open_llm, path: csv/huggingface_v2.csv}
  - {name: public_b, public: timm, path: results/results-imagenet.csv}
  - {name: public_c, public: lm_harmony, path: converted.parquet}
  - {name: public_d, public: mmlu_redux, path: outputs}
  - {name: public_e, public: swebench, path: converted.parquet}
  - {name: public_f, public: terminalbench, path: converted.parquet}
  - {name: public_g, public: multi_prompt, path: converted.parquet}
  - {name: public_h, public: llmfao, path: crowd-comparisons.csv, kind: votes}
testbed:
  classifiers: {15-NN: null}
