text:
  description: How text becomes words and phrases.
  properties:
    stop_words:
      description: Words to leave out of topics, names and profiles, besides the built-in lists.
      type: array
      items: {type: string}
      default: []
    min_papers:
      description: >-
        Topics use only the words that occur in at least this many papers. `auto` goes from 1 for a
        tiny corpus to 5 for a large one.
      oneOf:
        - {const: auto}
        - {type: integer, minimum: 1}
      default: auto
    vocabulary:
      description: >-
        A file with one word a line. Topics then use exactly these words, with no hyphen repair,
        stop words or frequency limit.
      type: [string, "null"]
      format: path
      default: null
