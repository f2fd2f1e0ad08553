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
    # The paper takes biology for recall, and the other subjects for computation.
    pipelines:
      axes: {knowledge: Biology, reasoning: [Math, Physics, Chemistry]}

  # The paper ran only the arm without tools, and quotes the other from MatSciBench's authors.
  # paper_figure4.yaml runs this benchmark alone.
  - name: matscibench
    kind: llm
    llm:
      items: {format: matscibench, path: data/matscibench}
      models:
        o4-mini: {id: openrouter/openai/o4-mini}
      tools: [false, true]
      # The paper's judge, Gemini 2.0 Flash, has left OpenRouter, so a later one stands in.
      judge: {id: openrouter/google/gemini-3.5-flash-lite}
      calls: {max_tokens: 16000} # reasoning counts against it
    pipelines:
      axes: {reasoning: "*"}
    claims:
      - {better_pipeline: "original, python", than: "original, no tools"}
