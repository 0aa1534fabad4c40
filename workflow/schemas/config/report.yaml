report:
  description: The explorer, `results/report.html`.
  properties:
    max_megabytes:
      description: >-
        The largest that the file may be. To stay within it, the people with fewest papers are left
        out of the explorer, which says so. The tables and exports always hold everyone.
      type: number
      minimum: 8
      maximum: 200
      default: 25
