# Public results on GitHub, pinned by commit and SHA-256. A benchmark names one under `public`.

open_llm:
  credit: Open LLM Leaderboard v2 by Hugging Face, as scraped by fboulnois on 2024-11-25; MPL-2.0
  repository: fboulnois/llm-leaderboard-csv
  commit: 51462314583c3f3da5d04ad1c87bcb0f12e03790
  files:
    csv/huggingface_v2.csv: fe6a730d6c1ddc9353dbe5a7bc04e1ac495aa1182f6973e249afe659feb6964e

timm:
  credit: timm (pytorch-image-models); Apache-2.0
  repository: huggingface/pytorch-image-models
  commit: aa4b5850c1543fa488abf260f18390eda46cf85d
  files:
    results/results-imagenet-a.csv: 89471dcea0cd98b56211e2b808cb6bbf7b3c8bb4fe691ba58fec1f198e3fcf91
    results/results-imagenet-r.csv: 2dcc1f3dea098ffc1080ad04309b11477646f6f25837b041ce6075610f863209
    results/results-imagenet.csv: 30972bf7c7ab451bbd4480ec6116b13d0a84441c57bbc946896fd312264acfcd
    results/results-imagenetv2-matched-frequency.csv: 1d066d8897c40224b14f3cf1d02029c49ebdc56b761ba9a3841bd3bdd3bd0a8e
    results/results-sketch.csv: f3176de38d4a26aa808b3d0cc1fee4261268d70b2be7c9d43e65cb03b3864f46

lm_harmony:
  credit: lm-harmony by socialfoundations; MIT
  repository: socialfoundations/lm-harmony
  commit: 88bc5c352f6491bc9e6c19a361096a31c4df6e16
  files:
    notebooks/all_results.json: 17e0a0a20bcbb4edd043ae7fcd17318c903b504410da3e036186a8d6191d2f26

mmlu_redux:
  credit: MMLU-Redux by Gema et al., with its authors' error labels and predictions from HELM; CC BY 4.0
  repository: aryopg/mmlu-redux
  commit: 4563cfa79b659d76716e5b6019f46bba85fa02db
  files:
    outputs/multi_expert_helm/abstract_algebra.csv: 82139a126f4efffed40feceb4d45b0f93a7126b4589cf1e649ebfe8bb36d0230
    outputs/multi_expert_helm/anatomy.csv: e4e74a07f9da0f3bacf2279f2a151f8916d378dacc4f090383b1fe6f5d1a4b14
    outputs/multi_expert_helm/astronomy.csv: 987af4b4f29e96402890c6b6e73f3520615f24bc35e5cb5a2c2dc0828e5fb0a9
    outputs/multi_expert_helm/business_ethics.csv: 79bdfe6cfa1999db55012dd051e99e74fabb50df41a990012617bf0145f62100
    outputs/multi_expert_helm/clinical_knowledge.csv: edfb7e3b238dc69cb870b086711e04c3212d1a5bfce39fc0d89bee1f99cccea6
    outputs/multi_expert_helm/college_biology.csv: 66b17dfcf7ec914af1d8648041c4eda53e0640207f2fac8a787f3616e00b92e2
    outputs/multi_expert_helm/college_chemistry.csv: 3625edbbb8ccdd60f91f1abaea0ff7c7ca7a36ee7df9e9064eb321f7d7580480
    outputs/multi_expert_helm/college_computer_science.csv: 683b8ea1d5cd6432f8f0d3922a63b00f0d8f45e023716b39cee546de41671f48
    outputs/multi_expert_helm/college_mathematics.csv: d37038285da7717fbf93689de143e3d593ab5a19f45116f794198d07399762db
    outputs/multi_expert_helm/college_medicine.csv: 2630edfc94ebcbb59046e3e6a2dccfe833fc542ac93688c28afdf0d382e12578
    outputs/multi_expert_helm/college_physics.csv: aa6970986bb16281d9baea6d0163090bfa2a9552455c7c7868c0ebfa0ce363ea
    outputs/multi_expert_helm/computer_security.csv: 56bb08bb9cd9dc7f3f6ad7d3d65596224b731a36252341b659ba419756b67b93
    outputs/multi_expert_helm/conceptual_physics.csv: e758acf4e1af53fbf2cae3bff992a954179bd9ac34333e8e2c7d81d95381ea9a
    outputs/multi_expert_helm/econometrics.csv: b926e848db3cc624e5b7c7d948b502ea3a696be02f57ff8874b5be09d3a8ccde
    outputs/multi_expert_helm/electrical_engineering.csv: dea5c5bd1919271c21ae2487873fbbb40233f7ca4bdedf4d3f3e80bfb25afe57
    outputs/multi_expert_helm/elementary_mathematics.csv: fc736c2dde787aed23fb7da79eb4d4a8db4f18c0ad030b353bc90475df2c5d79
    outputs/multi_expert_helm/formal_logic.csv: d91b885a6893ba8888470a40290a44edc7205490a4c0a2f7ed2d18480fa620c2
    outputs/multi_expert_helm/global_facts.csv: 9e01cdfa0d3427da5655177169877350ae1e201fe4abd1a49886db08d4d51b35
    outputs/multi_expert_helm/high_school_biology.csv: c2c952041fe61a43bbad1840ae0c4fd0423aaa06631a19d287c22c934e5794a1
    outputs/multi_expert_helm/high_school_chemistry.csv: 07f2a5a28f766e9386c851eb4f2b6d17a02d20f32431cddb4634ea2f54e3d1c5
    outputs/multi_expert_helm/high_school_computer_science.csv: 26724f94a8cfb8e3cdb1f4749182030c4d766901e6f211425ee69856ca3be14a
    outputs/multi_expert_helm/high_school_european_history.csv: 1c84b01ca09271e9cc9973a2d0d016d900cd6cb5b0e72269467cd992091e76f4
    outputs/multi_expert_helm/high_school_geography.csv: 40570b13eefbc457de7adcb4db5fe00d7de6856d0e488e893a6d43e85cdad44a
    outputs/multi_expert_helm/high_school_government_and_politics.csv: f442dee29fa3ea7f7531715bb312f599ec53266a496cd834a7d6ffe8bb467816
    outputs/multi_expert_helm/high_school_macroeconomics.csv: a5fd35c89fc586b050b707f0909a7fd1a1c08bb1e85e2f0aac0cb0d0cd3970e8
    outputs/multi_expert_helm/high_school_mathematics.csv: dce54d047dab3759b96c6276731c07b606572521924a2ce19a3a6e524db4ad0b
    outputs/multi_expert_helm/high_school_microeconomics.csv: 6353239bd160e36d48603bf339405d084b569a912a4d98cd0372a3acdee45e7e
    outputs/multi_expert_helm/high_school_physics.csv: bc356ed44d3522661f34732bf6e25037b2bad3fa844927a006511193c712480e
    outputs/multi_expert_helm/high_school_psychology.csv: 8eb07b27a35f2b98e5d7882ab5fe47095443f87fa116a5d4de6e2baafec957b6
    outputs/multi_expert_helm/high_school_statistics.csv: 19042d65503cfd01686487d5456d8c506880670b2f126cc19d92d6aa2a9cd5b7
    outputs/multi_expert_helm/high_school_us_history.csv: a767be3d08839be175e3951d157c746293a1bf9927e16d8e68b9f57d010d28b1
    outputs/multi_expert_helm/high_school_world_history.csv: fa0fcb19748217d8e9ce5946004e0f7699a72e92c045e6d6179cff4b9d209237
    outputs/multi_expert_helm/human_aging.csv: 9fd2dec1689a120e0ac0a7a19d25636278a543b47e547af87f0fa04fdfabea16
    outputs/multi_expert_helm/human_sexuality.csv: 1cf574e24d6b523525309387a1f5b03139139f54ad267948e1df827a6f0433d2
    outputs/multi_expert_helm/international_law.csv: ed6a4bb7095172773c24fac9bc6ef5678a7a22086db814f4b5631ca70882f663
    outputs/multi_expert_helm/jurisprudence.csv: 2cbf705ed83125579333228c27b57c2ee09534169cedd4bf5bda9f0031645cfd
    outputs/multi_expert_helm/logical_fallacies.csv: dbe2185a82df9ef8198557aa6d5d184e50f924994334d9a32696996e09ab92aa
    outputs/multi_expert_helm/machine_learning.csv: 9c45af27c66d1acdfaa5739e263973ffcabfd0e24e2bd1b286501b91bba2cf1b
    outputs/multi_expert_helm/management.csv: ac16549cf07c255cfd57db2965908e356f0d1b7f161420076830967a3e972b59
    outputs/multi_expert_helm/marketing.csv: 63fb079d30c1bbbc8305da1a957456164668bddce170534f9a50343d1d697a10
    outputs/multi_expert_helm/medical_genetics.csv: 3bc9f04659ce32668e6419a541ba3a45ca18b32bd6a34f579cf461b418d7d827
    outputs/multi_expert_helm/miscellaneous.csv: b2222f90f6e42559137242e904d1a17754a3db70b9a512ac48cbc66138432baa
    outputs/multi_expert_helm/moral_disputes.csv: ecf252764b6ddab79ff7ed2ab96c68abe0c540f9de4569684014b6b9bb6efa9d
    outputs/multi_expert_helm/moral_scenarios.csv: a2af2236d0d683f83169b0d15ce23d6d22ad567a6682169df1ee7543acaa48f5
    outputs/multi_expert_helm/nutrition.csv: 46da0d719261bdca123712a1099cb5a966ebd1fb8d482e9f5a1c9965a6b5f6a7
    outputs/multi_expert_helm/philosophy.csv: 68d71effc52f5849de591a8c8a62a59717efbd0049d599c1288d66f133e58ab2
    outputs/multi_expert_helm/prehistory.csv: 7226e1196e1989eebefbe29820248138d532d2fd49bac90d30ba988a35320d6b
    outputs/multi_expert_helm/professional_accounting.csv: 30606042efa5c758245e77b64a134f39c122d969fed7665396cdd82ff7ca5e66
    outputs/multi_expert_helm/professional_law.csv: 96b25cacab82ee84214f6335603d48c6ef61a4c71f4c8526a3e7cb5d917821af
    outputs/multi_expert_helm/professional_medicine.csv: c22a83908a3e55cbe025147deb690858cf6d3c304b8041adb0d100d2a644144b
    outputs/multi_expert_helm/professional_psychology.csv: f48f7065dd7fa6f603ae5c8b3f00c6ff419136f9314e3df6ab5ce5df79a395ab
    outputs/multi_expert_helm/public_relations.csv: 1fee76d2542af97156d7bdb850a1f758ed3cf9c79d1eb310d1151b9cf9cac3dd
    outputs/multi_expert_helm/security_studies.csv: db18de2531b4db2be2771e362213acf24bd3f57216179af3f122287b9b4ad546
    outputs/multi_expert_helm/sociology.csv: 19ed67136d44d4bc3fc2dc8456e9fde92e6f4a40c7e957470b0090736baf816c
    outputs/multi_expert_helm/us_foreign_policy.csv: a320c1559ab998636741cc86c0f41cb945fef76e8f50d9d4b0443f6d694a5fef
    outputs/multi_expert_helm/virology.csv: ed25f9d16697c85282a29b522297a822f8d7fec048f6ed6cfb72ddf5873d25e0
    outputs/multi_expert_helm/world_religions.csv: 4f9ddfd19c61eea3274d7e034b89a8be3679a417f912da077a316e46f56423a1

swebench:
  credit: Agent Psychometrics authors, from the public SWE-bench Verified leaderboard; MIT
  repository: dariakryvosheieva/agent-psychometrics
  commit: 62851ff8e54d39e51ab968e370cedbf9016a21bd
  files:
    data/swebench_verified/responses.jsonl: b2bda9545ca0122a38ddefde41437141a1c409389dd1742545c99978d5ea8054

llmfao:
  credit: LLMFAO by Dmitry Ustalov and its crowd workers; CC BY 4.0
  repository: dustalov/llmfao
  commit: 9e224e94a40129fd6e1e1529b962307e84af40da
  files:
    crowd-comparisons.csv: 106564a4bf06f047a4662979384313c22d9b4ca901e780f9e8419f8e5581adb1
    gpt3-crowd-comparisons.csv: 3f1f1a259acbee6c7a87ea663b0e0b9a3fcd0ff072edc73b5cae0d9cc1dd3fc7

terminalbench:
  credit: Agent Psychometrics authors, from the public Terminal-Bench leaderboard; MIT
  repository: dariakryvosheieva/agent-psychometrics
  commit: 62851ff8e54d39e51ab968e370cedbf9016a21bd
  files:
    data/terminalbench/responses.jsonl: 5e4304cbf18eea1dca87b6401869cef2a6508182620080fa84080f98d0582b2e

multi_prompt:
  credit: Multi-Prompt LLM Evaluation by Mizrahi et al.; CDLA-Permissive-2.0
  repository: SLAB-NLP/Multi-Prompt-LLM-Evaluation
  commit: 04f57ef4d5201ef817f54f0e1b09e3fc0c481fb6
  files:
    data/paraphrases accuracies/BBH/causal_judgement.csv: 9f5fc7122f36048694928cc8a02bfebcd54d93919bfadbc0612b6be1af62b1b0
    data/paraphrases accuracies/BBH/disambiguation_qa.csv: 5ce603b54d2c6b6842a8bc1f2872871d209b263535358c2e676f58f6b97698a5
    data/paraphrases accuracies/BBH/formal_fallacies.csv: 0da59c6d0fb0602e3a14fc9767b1f7bb5fab4168eab9b8da877e04d059dda20b
    data/paraphrases accuracies/BBH/geometric_shapes.csv: 974491ecc8cc387133b7a903561a7cec27f23b0057a66d62ee2d94dbfdbe7f6e
    data/paraphrases accuracies/BBH/hyperbaton.csv: ed300d2993ca4b9f5547b2d1734813fe7b7923a96f844da6d5036accbc8dd2ae
    data/paraphrases accuracies/BBH/logical_deduction_five_objects.csv: 924769a1198878bd0c432962bd2976688e206b89245b66ee77bb0d33a7d066f9
    data/paraphrases accuracies/BBH/logical_deduction_seven_objects.csv: 11bb8a9a0f31b55b23a48c25c888cda9c852a7f820c0d2d3671e074cccdd1bfe
    data/paraphrases accuracies/BBH/logical_deduction_three_objects.csv: 3fa706e0118148b8b6c0776116b50ead83d03413a2018ac10b7c0acdfc3ac821
    data/paraphrases accuracies/BBH/movie_recommendation.csv: 0389a69aec8b3e5e163f29a5b5a9f648eef8e024088e0f970e9c9ebc4c7aa975
    data/paraphrases accuracies/BBH/navigate.csv: 63ff16e2bc81a63b40fbb11980f469cacad918ac4f530812c3cb2a8c55ed9587
    data/paraphrases accuracies/BBH/penguins_in_a_table.csv: aeacf403ecf892d9e970b6ac3cb343dc9fa0faa22b1b9cfe5ba1167ad67ff14a
    data/paraphrases accuracies/BBH/ruin_names.csv: 7e9f8183fa4bdca98e27734e85888935c2fe73a29e42b7ce97167829a182507e
    data/paraphrases accuracies/BBH/salient_translation_error_detection.csv: e716e76a4af165490b989fc901270e6e783bfb86b13ff82361236a3fa9a68cbb
    data/paraphrases accuracies/BBH/snarks.csv: e9a8708e3764b1ff6d0165f8822bd56cb9c4e33b1f038ee3a3a9a7aaf6b61c4f
    data/paraphrases accuracies/BBH/sports_understanding.csv: 79ee984c3a12a99bff8624a4f78e44d89b4685014c43233b48937cc896e0156a
    data/paraphrases accuracies/LMentry/all_words_from_category.csv: bf24bdf8a798d3417c60488a0f7194083191863859f7e6f925780037147bc4aa
    data/paraphrases accuracies/LMentry/any_words_from_category.csv: 3fc9fd6c14bc75305278693339e27a0a07e6e47e27ce3958639bf726f01a404f
    data/paraphrases accuracies/LMentry/ends_with_word.csv: b295c13652ce474ecfcdcf231ce277dc88c191f4b4a7666c32e8c9adda325659
    data/paraphrases accuracies/LMentry/first_alphabetically.csv: 4ed386c2af7153baa8eb59f4ee3e90ca6b09c64ed3c1265b3853a805e74db035
    data/paraphrases accuracies/LMentry/homophones.csv: 35b9e999b45e4e31f6233176a9b5f90de90c3dfae1ba0c7eaad53c5cc82046fa
    data/paraphrases accuracies/LMentry/less_letters.csv: 994639822c9cd1d0f6d8b6a0458444ce898269e04b10db996b20a40ad52e52c5
    data/paraphrases accuracies/LMentry/more_letters.csv: 9695121ac23ebb9079ac63fd40d571241e38678e1d6caee9105ee679179275a7
    data/paraphrases accuracies/LMentry/rhyming_word.csv: b86ae9746eef7c20fc8cef8817d717dfadfe6d9b4834142261e4b485f6e1eba9
    data/paraphrases accuracies/LMentry/word_before.csv: 2d920af61147960c376fe9bd0f18c0284afe2db23722903cc74a546450e22060
    data/paraphrases accuracies/LMentry/word_not_containing.csv: cd7d8294e37e9a57ec55cda2208d3e809d806d31ccfc47a4641749bf215c9e7b
