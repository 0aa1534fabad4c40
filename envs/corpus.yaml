channels: [conda-forge]
dependencies:
  - python=3.14
  - pip
  - pip:
      - anyascii==0.3.3
      - charset-normalizer==3.5.3
      - cloudpickle==3.1.3
      - filelock==4.7.0
      - lxml==6.2.1
      - numpy==2.5.5
      - pandas==3.1.2
      - pyarrow==27.0.0
      - pylatexenc==2.11
      - python-calamine==0.12.0
      - pyyaml==6.0.5
      - scipy==1.18.1
