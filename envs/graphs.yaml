channels: [conda-forge]
dependencies:
  - python=3.14
  - pip
  - pip:
      - cloudpickle==3.1.3
      - filelock==4.7.0
      - infomap==2.16.1
      - numba==0.68.1
      - numpy==2.5.5
      - pandas==3.1.2
      - pyarrow==27.0.0
      - scipy==1.18.1
