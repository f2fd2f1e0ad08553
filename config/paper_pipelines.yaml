# The experiments of "You're reading LLM leaderboards wrong", through OpenRouter. They cost money,
# and have been checked by dry run only. See docs/language-models.md.

llm:
  max_calls: 30000

benchmarks:
  - name: mmlu
    kind: llm
    llm:
      items: {format: mmlu, path: data/mmlu, share: 0.4}
      models:
        GPT-3.5-turbo: {id: openrouter/openai/gpt-3.5-turbo}
      prompts: &five [original, direct, chain_of_thought, minimal, constrained]

  # The paper names this benchmark and its model, but gives no prompts or results for it.
  - name: scienceqa
    kind: llm
    llm:
      items: {format: scienceqa, path: data/scienceqa}
      models: &gpt4o
        GPT-4o: {id: openrouter/openai/gpt-4o}

  - name: scemqa
    kind: llm
    llm:
      items: {format: scemqa, path: data/scemqa}
      models: *gpt4o
      prompts: *five

  # The paper ran only the arm without tools, and quotes the other from MatSciBench's authors.
  - name: matscibench
    kind: llm
    llm:
      items: {format: matscibench, path: data/matscibench}
      models:
        o4-mini: {id: openrouter/openai/o4-mini}
      tools: [false, true]
      judge: {id: openrouter/google/gemini-2.0-flash-001}
      calls: {max_tokens: 16000} # reasoning counts against it
    claims:
      - {better_pipeline: "original, python", than: "original, no tools"}
