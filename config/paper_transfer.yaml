# The experiment of "The Fault in Our LLM Leaderboards": 30 models and 17 targets.
# It needs a GPU and access to gated models and data, and has been checked by dry run only.
# The paper gives short names; their match to repositories is model-labelled, as in public.yaml.

benchmarks:
  - name: paper_transfer
    kind: harness
    harness:
      device: cuda
      batch_size: auto
      # The paper does not say whether it used chat templates. One model here has none.
      chat_template: false
      # DeciLM runs code from its own repository. Read that code, then remove the # to allow it.
      # trust_remote_code: [DeciLM-7B-instruct]
      tasks:
        - leaderboard_bbh
        - leaderboard_gpqa
        - leaderboard_math_hard
        - leaderboard_mmlu_pro
        - leaderboard_musr
        - ifeval # needs lm-eval[ifeval], which fetches a tokenizer from NLTK on first use
        - agieval_aqua_rat
        - agieval_logiqa_en
        - agieval_lsat_ar
        - agieval_lsat_lr
        - agieval_lsat_rc
        - agieval_sat_en
        - agieval_sat_en_without_passage
        - agieval_sat_math
        - inverse_scaling_into_the_unknown
        - inverse_scaling_memo_trap
        - inverse_scaling_modus_tollens
        - inverse_scaling_neqa
        - inverse_scaling_quote_repetition
        - inverse_scaling_redefine_math
        - inverse_scaling_repetitive_algebra
        - inverse_scaling_sig_figs
        - inverse_scaling_winobias_antistereotype
      models:
        Yi-1.5-9B-Chat:
          {pretrained: 01-ai/Yi-1.5-9B-Chat, dtype: bfloat16}
        Arcee-Spark:
          {pretrained: arcee-ai/Arcee-Spark, dtype: bfloat16}
        notus-7b-v1:
          {pretrained: argilla/notus-7b-v1, dtype: bfloat16}
        Starling-LM-7B-alpha:
          {pretrained: berkeley-nest/Starling-LM-7B-alpha, dtype: bfloat16}
        DeciLM-7B-instruct:
          {pretrained: Deci/DeciLM-7B-instruct, dtype: bfloat16}
        dolphin-2.9.2-Phi-3-Medium:
          {pretrained: cognitivecomputations/dolphin-2.9.2-Phi-3-Medium, dtype: bfloat16}
        gemma-1.1-7b-it:
          {pretrained: google/gemma-1.1-7b-it, dtype: bfloat16}
        Llama-3-8B-Instruct-Gradient-1048k:
          {pretrained: gradientai/Llama-3-8B-Instruct-Gradient-1048k, dtype: bfloat16}
        GritLM-7B-KTO:
          {pretrained: GritLM/GritLM-7B-KTO, dtype: bfloat16}
        zephyr-7b-alpha:
          {pretrained: HuggingFaceH4/zephyr-7b-alpha, dtype: bfloat16}
        zephyr-7b-beta:
          {pretrained: HuggingFaceH4/zephyr-7b-beta, dtype: bfloat16}
        merlinite-7b:
          {pretrained: ibm/merlinite-7b, dtype: bfloat16}
        Meta-Llama-3.1-8B-Instruct:
          {pretrained: meta-llama/Meta-Llama-3.1-8B-Instruct, dtype: bfloat16}
        Meta-Llama-3-8B-Instruct:
          {pretrained: meta-llama/Meta-Llama-3-8B-Instruct, dtype: float16}
        Phi-3-medium-4k-instruct:
          {pretrained: microsoft/Phi-3-medium-4k-instruct, dtype: bfloat16}
        Phi-3-mini-4k-instruct:
          {pretrained: microsoft/Phi-3-mini-4k-instruct, dtype: float16}
        Mistral-7B-Instruct-v0.2:
          {pretrained: mistralai/Mistral-7B-Instruct-v0.2, dtype: bfloat16}
        Mistral-Nemo-Instruct-2407:
          {pretrained: mistralai/Mistral-Nemo-Instruct-2407, dtype: bfloat16}
        Mistral-7B-Instruct-v0.3:
          {pretrained: mistralai/Mistral-7B-Instruct-v0.3, dtype: bfloat16}
        Nous-Hermes-2-SOLAR-10.7B:
          {pretrained: NousResearch/Nous-Hermes-2-SOLAR-10.7B, dtype: bfloat16}
        Hermes-2-Pro-Mistral-7B:
          {pretrained: NousResearch/Hermes-2-Pro-Mistral-7B, dtype: bfloat16}
        Hermes-2-Pro-Llama-3-8B:
          {pretrained: NousResearch/Hermes-2-Pro-Llama-3-8B, dtype: float16}
        Mistral-NeMo-Minitron-8B-Base:
          {pretrained: nvidia/Mistral-NeMo-Minitron-8B-Base, dtype: bfloat16}
        openbuddy-llama3.1-8b-v22.2-131k:
          {pretrained: OpenBuddy/openbuddy-llama3.1-8b-v22.2-131k, dtype: bfloat16}
        openchat-3.5-1210:
          {pretrained: openchat/openchat-3.5-1210, dtype: bfloat16}
        Mistral-7B-OpenOrca:
          {pretrained: Open-Orca/Mistral-7B-OpenOrca, dtype: bfloat16}
        Qwen2-7B-Instruct:
          {pretrained: Qwen/Qwen2-7B-Instruct, dtype: bfloat16}
        Qwen1.5-7B-Chat:
          {pretrained: Qwen/Qwen1.5-7B-Chat, dtype: bfloat16}
        Llama-3-Refueled:
          {pretrained: refuelai/Llama-3-Refueled, dtype: bfloat16}
        SOLAR-10.7B-Instruct-v1.0:
          {pretrained: upstage/SOLAR-10.7B-Instruct-v1.0, dtype: float16}
    metric:
      ifeval: prompt_level_strict_acc
      leaderboard_math_*: exact_match
      leaderboard_mmlu_pro: acc
      leaderboard_*: acc_norm
      "*": acc
    groups:
      bbh: leaderboard_bbh*
      gpqa: leaderboard_gpqa*
      math: leaderboard_math*
      mmlu_pro: leaderboard_mmlu_pro*
      musr: leaderboard_musr*
    # The leaderboard: each benchmark counts once, and no target counts.
    scoring:
      weighting: {bbh: 1, gpqa: 1, math: 1, mmlu_pro: 1, musr: 1}
    transfer:
      # The paper's text names these five, and no rescaling.
      sources: [bbh, gpqa, math, mmlu_pro, musr]
      # The scores of its Table 2 are the leaderboard's own: these six, with guessing at 0.
      normalised: [bbh, gpqa, ifeval, math, mmlu_pro, musr]
      targets: [agieval_*, inverse_scaling_*]
