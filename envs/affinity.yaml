channels: [conda-forge]
dependencies:
  - python=3.14
  - pip
  - pip:
      - anyascii==0.3.3
      - charset-normalizer==3.5.3
      - cloudpickle==3.1.3
      - filelock==4.7.0
      - igraph==1.0.0
      - numba==0.68.1
      - numpy==2.5.5
      - pandas==3.1.2
      - pyarrow==27.0.0
      - pystemmer==3.2.1
      - python-calamine==0.12.0
      - scipy==1.18.1
