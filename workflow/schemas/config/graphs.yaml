graphs:
  description: The co-authorship graphs.
  properties:
    counting:
      description: >-
        What a link weighs. `full` counts the two authors' joint papers, `fractional` counts a paper
        with n authors as 1/(n-1), and `binary` gives every link the weight 1. Under
        `diachronic.rule: published` the default is `full`, as in the CGEM paper.
      enum: [full, fractional, binary]
      default: fractional
    max_authors:
      description: >-
        A paper with more authors than this makes no links. It still counts as its authors' paper,
        and each period's `graph.json` lists it.
      type: integer
      minimum: 2
      default: 150
