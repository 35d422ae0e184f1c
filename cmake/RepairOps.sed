# mlir-tblgen 22 writes a stray quote into one message if an op has segments but no properties.
s/\(("\|op \)"\('operandSegmentSizes' attr\)/\1\2/
