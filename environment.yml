# From the root of the checkout: micromamba create -f environment.yml (or conda env create).
name: evalclaims
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  # The same pins as `make`, so that both routes give the same numbers.
  - pip:
      - --constraint requirements.txt
      - --editable .
