"""The trusted code: nothing else can make a theorem or a verdict. It imports no solver."""
