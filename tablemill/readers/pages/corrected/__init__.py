"""Tables that are cut as a person says, in this file or in an example of its kind."""
