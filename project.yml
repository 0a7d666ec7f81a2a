title: "COVID-19 disinformation categories and topics"
description: >-
  Trains the `cantm` component. By default it runs on the small model-written starter corpus;
  `spacy project run all . --vars.data FOLDER` runs the same commands on real data. See docs/training.md.

vars:
  data: "assets/starter"
  config: "configs/cantm.cfg"
  work: "work"
  gpu_id: -1
  name: "covid_disinfo"
  version: "0.1.0"

workflows:
  all: [convert, train, export, encode, fit-head, cross-validate, evaluate, package]

commands:
  - name: convert
    help: "Split the data into .spacy files, keeping test texts out of training"
    script:
      - 'python -m spacy_covid_disinfo.training convert "${vars.data}" assets "${vars.work}/corpus"'
    deps: ["${vars.data}", "assets"]
    outputs: ["${vars.work}/corpus"]

  - name: train
    help: "Train the encoder and a first head"
    script:
      - 'python -m spacy train "${vars.config}" --output "${vars.work}/training" --paths.train "${vars.work}/corpus/train" --paths.dev "${vars.work}/corpus/dev.spacy" --gpu-id ${vars.gpu_id}'
    # In the other order, the variable interpolation joins the two into one path.
    deps: ["${vars.work}/corpus", "${vars.config}"]
    outputs: ["${vars.work}/training/model-last"]

  - name: export
    help: "Move the trained pipeline to ONNX Runtime, with an int8 encoder"
    script:
      - 'python -m spacy_covid_disinfo.training export "${vars.work}/training/model-last" "${vars.work}/exported"'
    deps: ["${vars.work}/training/model-last"]
    outputs: ["${vars.work}/exported"]

  - name: encode
    help: "Store the exported encoder's vector for every text"
    script:
      - 'python -m spacy_covid_disinfo.training encode "${vars.work}/exported" "${vars.work}/corpus" "${vars.work}/vectors.npz"'
    deps: ["${vars.work}/exported", "${vars.work}/corpus"]
    outputs: ["${vars.work}/vectors.npz"]

  - name: fit-head
    help: "Fit the final head on those vectors, with all folds and the unlabelled texts"
    script:
      - 'python -m spacy_covid_disinfo.training fit-head "${vars.work}/exported" "${vars.work}/corpus" "${vars.work}/vectors.npz" "${vars.work}/pipeline"'
    deps: ["${vars.work}/exported", "${vars.work}/corpus", "${vars.work}/vectors.npz"]
    outputs: ["${vars.work}/pipeline"]

  - name: cross-validate
    help: "Fit that head without each fold in turn, and score it on the fold"
    script:
      - 'python -m spacy_covid_disinfo.training cross-validate "${vars.work}/exported" "${vars.work}/corpus" "${vars.work}/vectors.npz" "${vars.work}/metrics/cross_validation.json"'
    deps: ["${vars.work}/exported", "${vars.work}/corpus", "${vars.work}/vectors.npz"]
    outputs: ["${vars.work}/metrics/cross_validation.json"]

  - name: evaluate
    help: "Score the final pipeline on unseen claims, posts and everyday tweets"
    script:
      - 'python -m spacy_covid_disinfo.training evaluate "${vars.work}/pipeline" "${vars.work}/corpus" "${vars.work}/metrics/test.json"'
    deps: ["${vars.work}/pipeline", "${vars.work}/corpus"]
    outputs: ["${vars.work}/metrics/test.json"]

  - name: package
    help: "Build a wheel of the final pipeline"
    script:
      - 'python -c "import os, sys; os.makedirs(sys.argv[1], exist_ok=True)" "${vars.work}/packages"'
      - 'python -m spacy package "${vars.work}/pipeline" "${vars.work}/packages" --name ${vars.name} --version ${vars.version} --build wheel --force'
    deps: ["${vars.work}/pipeline"]
    outputs: ["${vars.work}/packages"]

  - name: ship
    help: "Replace the weights that this package ships with the final pipeline's"
    script:
      - 'python -m spacy_covid_disinfo.training ship "${vars.work}/pipeline"'
    deps: ["${vars.work}/pipeline"]
    outputs: ["spacy_covid_disinfo/pretrained/accurate"]
