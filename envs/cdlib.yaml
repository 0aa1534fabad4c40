channels: [conda-forge]
dependencies:
  - python=3.14
  - pip
  - pip:
      - cdlib==0.4.1
      - cloudpickle==3.1.3
      - filelock==4.7.0
      - igraph==1.0.0
      - leidenalg==0.12.0
      - matplotlib==3.11.2
      - networkx==3.7
      - numba==0.68.1
      - numpy==2.5.5
      - pandas==3.1.2
      - pyarrow==27.0.0
      - scipy==1.18.1
