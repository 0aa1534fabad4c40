"""One module per input format. `registry.FORMATS` lists them."""
