"""The demo's periods, in a module that is fast to import."""

DEMO_PERIODS = ["2001-2005", "2006-2010", "2011-2015"]
