channels: [conda-forge]
dependencies:
  - python=3.14
  - pip
  - pip:
      - filelock==4.7.0
      - igraph==1.0.0
      - matplotlib==3.11.2
      - networkx==3.7
      - numba==0.68.1
      - numpy==2.5.5
      - pandas==3.1.2
      - plotly==7.3.0
      - pyarrow==27.0.0
      - scipy==1.18.1
