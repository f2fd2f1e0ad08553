# A real run on a CPU, on the twelve example items. It needs the `local` extra (make local).
#   snakemake --cores 2 --configfile config/llm_small.yaml

benchmarks:
  - name: prompts
    kind: llm
    llm:
      items: {path: examples/items.jsonl}
      models:
        SmolLM2-135M: {id: hf/HuggingFaceTB/SmolLM2-135M-Instruct, args: {dtype: float32}}
      prompts: [original, direct]
      calls: {max_tokens: 32}

  - name: likelihoods
    kind: harness
    harness:
      models:
        SmolLM2-135M: {pretrained: HuggingFaceTB/SmolLM2-135M-Instruct, dtype: float32}
      tasks: [example_items]
      include_path: examples/harness
      chat_template: true
