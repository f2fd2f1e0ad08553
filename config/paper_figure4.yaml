# Figure 4 of "You're reading LLM leaderboards wrong": MatSciBench with and without tools, on
# questions with and without images. It is the last benchmark of paper_pipelines.yaml, and shares
# its cached replies. It costs money, and has been run only against a scripted server.
#
#   snakemake --cores 2 results/matscibench/figures/pipeline_images.png \
#     --configfile config/paper_figure4.yaml
#
# Put qa.csv and images/ in data/matscibench: see docs/grading.md.

llm:
  max_calls: 30000

benchmarks:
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
