# A task for lm-evaluation-harness on the example items, scored by log-likelihood.
task: example_items
dataset_path: json
dataset_kwargs:
  data_files: {test: examples/items.jsonl}
test_split: test
output_type: multiple_choice
doc_to_text: "{{question}}"
doc_to_choice: choices
doc_to_target: "{{'ABCD'.index(answer)}}"
metric_list:
  - {metric: acc, aggregation: mean, higher_is_better: true}
