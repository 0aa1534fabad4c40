channels: [conda-forge]
dependencies:
  - python=3.14
  - pip
  - pip:
      - filelock==4.7.0
      - llvmlite==0.50.0
      - numba==0.68.1
      - numpy==2.5.5
      - pandas==3.1.2
      - pyarrow==27.0.0
      - scipy==1.18.1
      - tomotopy==0.14.0
