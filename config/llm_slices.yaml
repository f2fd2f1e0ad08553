# Small models on slices of two of the pipeline paper's benchmarks, on a CPU.
# docs/language-models.md has the data's layout, the server's command and what this measured.

benchmarks:
  - name: mmlu_slice
    kind: llm
    llm:
      items:
        format: mmlu
        path: data/mmlu
        tasks: [elementary_mathematics, high_school_biology, marketing, miscellaneous]
        per_task: 15
      models:
        SmolLM2-135M: {id: hf/HuggingFaceTB/SmolLM2-135M-Instruct, args: {dtype: float32}}
        SmolLM2-360M: {id: hf/HuggingFaceTB/SmolLM2-360M-Instruct, args: {dtype: float32}}
      prompts: [original, direct, chain_of_thought, minimal, constrained]
      calls: {max_tokens: 64, connections: 16}

  - name: scemqa_slice
    kind: llm
    llm:
      items: {format: scemqa, path: data/scemqa, per_task: 3}
      models:
        SmolVLM-256M:
          id: openai-api/local/HuggingFaceTB/SmolVLM-256M-Instruct
          base_url: http://127.0.0.1:8000/v1
      prompts: [direct]
      images: [false, true]
      calls: {max_tokens: 16, connections: 1}
