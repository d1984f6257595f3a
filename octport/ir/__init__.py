"""The intermediate representation: structured code in which every name is resolved."""
