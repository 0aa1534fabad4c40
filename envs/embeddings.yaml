channels: [conda-forge]
dependencies:
  - python=3.14
  - pip
  - pip:
      - filelock==4.7.0
      - numpy==2.5.5
      - pandas==3.1.2
      - pyarrow==27.0.0
      - pystemmer==3.2.1
      - scipy==1.18.1
      - sentence-transformers==6.3.0
